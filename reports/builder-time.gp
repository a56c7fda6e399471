set encoding utf8
set terminal pdfcairo size 6.10417in,3.75in linewidth 0.8 pointscale 0.5 fontscale 0.5 noenhanced font 'DejaVu Sans,11'
guide = "linecolor rgb '#666666' linewidth 1.5 dashtype 2"
budget = "pointtype 7 pointsize 0.6 linecolor rgb 'white'"
cores = "pointtype 2 pointsize 0.8 linewidth 2 linecolor rgb 'white'"
set border 3 linecolor rgb '#555555'
set style fill solid noborder
set errorbars 0.8
set tics textcolor rgb '#000000'
$p0s0 << END
18 4.056999e-06 4.037e-06 4.058002e-06 0
258 1.105325e-05 1.1031e-05 1.1101e-05 0
4098 6.3153e-05 6.3088e-05 6.32435e-05 0
65538 0.0007123283 0.000702971 0.0007168365 0
1048578 0.01708771 0.01676324 0.03982616 0
END
$p0s1 << END
42 8.636e-06 8.526e-06 8.907e-06 0
642 2.47065e-05 2.4506e-05 2.4866e-05 0
10242 0.0001375957 0.000136807 0.000138238 0
163842 0.003752463 0.003741593 0.003789083 0
2621442 0.06128325 0.03288589 0.09329151 0
END
$p0s2 << END
26 4.903999e-06 4.889e-06 4.969001e-06 0
386 1.3636e-05 1.3605e-05 1.3705e-05 0
6146 7.7605e-05 7.7295e-05 7.7726e-05 0
98306 0.0008565585 0.000855862 0.000861553 0
1572866 0.0209772 0.01955116 0.03491296 0
END
$p0s3 << END
9 1.3425e-06 1.322e-06 1.363e-06 0
81 1.703e-06 1.693e-06 1.713001e-06 0
1089 4.989e-06 4.969001e-06 5.008998e-06 0
16641 5.4071e-05 5.3901e-05 5.4647e-05 0
263169 0.0008782787 0.0008708655 0.000882702 0
END
set style line 1 linecolor rgb '#0072B2' linewidth 2 pointtype 7 dashtype 1
set style line 2 linecolor rgb '#E69F00' linewidth 2 pointtype 5 dashtype 1
set style line 3 linecolor rgb '#009E73' linewidth 2 pointtype 9 dashtype 1
set style line 4 linecolor rgb '#D55E00' linewidth 2 pointtype 13 dashtype 1
set yrange [6.765732379e-07:0.1822882865]
set ytics () nomirror out scale 0.4,0
set logscale y
set ytics add ("0.0000001" 1e-07)
set ytics add ("0.000001" 1e-06)
set ytics add ("0.00001" 1e-05)
set ytics add ("0.0001" 0.0001)
set ytics add ("0.001" 0.001)
set ytics add ("0.01" 0.01)
set ytics add ("0.1" 0.1)
set grid ytics linetype 1 linecolor rgb '#E4E4E4'
floor = 6.765732379e-07
set xrange [5.440898193:4336228.535]
set xtics () nomirror out scale 0.4,0
set logscale x
set xtics add ("1" 1)
set xtics add ("10" 10)
set xtics add ("100" 100)
set xtics add ("1k" 1000)
set xtics add ("10k" 10000)
set xtics add ("100k" 100000)
set xtics add ("1M" 1000000)
set key at screen 0.882821,0.896296 left top Left reverse noautotitle samplen 2.5 spacing 1.25
set xlabel "vertices"
set label "Time to build a surface, with positions and triangles written out" at screen 0.0182025,0.955556 left font ',13'
set multiplot
set lmargin at screen 0.141069
set rmargin at screen 0.86917
set tmargin at screen 0.896296
set bmargin at screen 0.118519
set ylabel "time (s)"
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
