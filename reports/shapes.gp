set encoding utf8
set terminal pdfcairo size 5.86806in,3.75in linewidth 0.8 pointscale 0.5 fontscale 0.5 noenhanced font 'DejaVu Sans,11'
guide = "linecolor rgb '#666666' linewidth 1.5 dashtype 2"
budget = "pointtype 7 pointsize 0.6 linecolor rgb 'white'"
cores = "pointtype 2 pointsize 0.8 linewidth 2 linecolor rgb 'white'"
set border 3 linecolor rgb '#555555'
set style fill solid noborder
set errorbars 0.8
set tics textcolor rgb '#000000'
$p0s0 << END
66 2650522 2622888 2673344 0
1026 1.691856e+07 1.68631e+07 1.699189e+07 0
16386 1.08905e+08 1.079443e+08 1.094395e+08 0
65538 1.395928e+08 1.38464e+08 1.404058e+08 0
262146 1.548517e+08 1.526807e+08 1.556207e+08 0
1048578 1.649796e+08 1.638314e+08 1.666712e+08 0
END
$p0s1 << END
162 2573496 2567696 2577712 0
2562 1.798984e+07 1.765403e+07 1.804729e+07 0
40962 1.022022e+08 1.013051e+08 1.023848e+08 0
163842 1.468373e+08 1.464244e+08 1.478365e+08 0
655362 1.631843e+08 1.623515e+08 1.637155e+08 0
2621442 1.730404e+08 1.698845e+08 1.739738e+08 0
END
$p0s2 << END
98 3941542 3821661 3946123 0
1538 2.045085e+07 2.032725e+07 2.047912e+07 0
24578 1.197622e+08 1.191143e+08 1.201588e+08 0
98306 1.56306e+08 1.557574e+08 1.567088e+08 0
393218 1.63048e+08 1.610212e+08 1.639578e+08 0
1572866 1.732396e+08 1.710319e+08 1.751143e+08 0
END
$p0s3 << END
25 4065817 4058766 4070401 0
289 2.522588e+07 2.519131e+07 2.529725e+07 0
4225 1.751228e+08 1.747165e+08 1.759571e+08 0
16641 1.972398e+08 1.965486e+08 1.988166e+08 0
66049 1.988392e+08 1.980751e+08 1.998021e+08 0
263169 2.104496e+08 2.096083e+08 2.122071e+08 0
END
set style line 1 linecolor rgb '#0072B2' linewidth 2 pointtype 7 dashtype 1
set style line 2 linecolor rgb '#E69F00' linewidth 2 pointtype 5 dashtype 1
set style line 3 linecolor rgb '#009E73' linewidth 2 pointtype 9 dashtype 1
set style line 4 linecolor rgb '#D55E00' linewidth 2 pointtype 13 dashtype 1
set yrange [0:224939526]
set ytics () nomirror out scale 0.4,0
set ytics add ("0" 0)
set ytics add ("50M" 50000000)
set ytics add ("100M" 100000000)
set ytics add ("150M" 150000000)
set ytics add ("200M" 200000000)
set grid ytics linetype 1 linecolor rgb '#E4E4E4'
floor = 0
set xrange [15.74403327:4162596.005]
set xtics () nomirror out scale 0.4,0
set logscale x
set xtics add ("10" 10)
set xtics add ("100" 100)
set xtics add ("1k" 1000)
set xtics add ("10k" 10000)
set xtics add ("100k" 100000)
set xtics add ("1M" 1000000)
set key at screen 0.878107,0.896296 left top Left reverse noautotitle samplen 2.5 spacing 1.25
set xlabel "vertices"
set label "Throughput by vertex count, across shapes" at screen 0.0189349,0.955556 left font ',13'
set multiplot
set lmargin at screen 0.106509
set rmargin at screen 0.863905
set tmargin at screen 0.896296
set bmargin at screen 0.118519
set ylabel "droplet steps per second"
set ytics textcolor rgb '#000000'
plot NaN, \
  $p0s0 using 1:2 with lines linestyle 1, \
  $p0s0 using 1:2:3:4 with yerrorbars linestyle 1 linewidth 1.2 dashtype 1, \
  $p0s0 using 1:($5 > 0 ? $2 : NaN) with points linestyle 1 pointsize 1.7, \
  $p0s0 using 1:($5 == 1 ? $2 : NaN) with points @budget, \
  $p0s0 using 1:($5 == 2 ? $2 : NaN) with points @cores, \
  $p0s1 using 1:2 with lines linestyle 2, \
  $p0s1 using 1:2:3:4 with yerrorbars linestyle 2 linewidth 1.2 dashtype 1, \
  $p0s1 using 1:($5 > 0 ? $2 : NaN) with points linestyle 2 pointsize 1.7, \
  $p0s1 using 1:($5 == 1 ? $2 : NaN) with points @budget, \
  $p0s1 using 1:($5 == 2 ? $2 : NaN) with points @cores, \
  $p0s2 using 1:2 with lines linestyle 3, \
  $p0s2 using 1:2:3:4 with yerrorbars linestyle 3 linewidth 1.2 dashtype 1, \
  $p0s2 using 1:($5 > 0 ? $2 : NaN) with points linestyle 3 pointsize 1.7, \
  $p0s2 using 1:($5 == 1 ? $2 : NaN) with points @budget, \
  $p0s2 using 1:($5 == 2 ? $2 : NaN) with points @cores, \
  $p0s3 using 1:2 with lines linestyle 4, \
  $p0s3 using 1:2:3:4 with yerrorbars linestyle 4 linewidth 1.2 dashtype 1, \
  $p0s3 using 1:($5 > 0 ? $2 : NaN) with points linestyle 4 pointsize 1.7, \
  $p0s3 using 1:($5 == 1 ? $2 : NaN) with points @budget, \
  $p0s3 using 1:($5 == 2 ? $2 : NaN) with points @cores, \
  keyentry with linespoints linestyle 1 title "octa", \
  keyentry with linespoints linestyle 2 title "icosa", \
  keyentry with linespoints linestyle 3 title "cube", \
  keyentry with linespoints linestyle 4 title "plane"
unset label
unset multiplot
