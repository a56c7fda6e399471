set encoding utf8
set terminal pdfcairo size 7.18056in,3.75in linewidth 0.8 pointscale 0.5 fontscale 0.5 noenhanced font 'DejaVu Sans,11'
guide = "linecolor rgb '#666666' linewidth 1.5 dashtype 2"
budget = "pointtype 7 pointsize 0.6 linecolor rgb 'white'"
cores = "pointtype 2 pointsize 0.8 linewidth 2 linecolor rgb 'white'"
set border 3 linecolor rgb '#555555'
set style fill solid noborder
set errorbars 0.8
set tics textcolor rgb '#000000'
$p0s0 << END
0 1544656 1518142 1559008 0
1 1127289 1117808 1133830 0
2 533674.9 528920 536011 0
3 154611.5 154340 155121.6 0
4 41172.24 41020.83 41209.46 1
5 10784.9 10736.98 10793.71 1
6 2917.773 2911.028 2924.459 1
7 629.9892 625.7978 636.2909 1
8 171.4291 170.8564 171.7463 1
END
$p0s1 << END
0 3912110 3887101 3937352 0
1 3350999 3340799 3379668 0
2 3193320 3180183 3228484 0
3 3861579 3852258 3876557 0
4 4464931 4442836 4469556 0
5 4691287 4657910 4712077 0
6 4602626 4584021 4614470 1
7 4522976 4278498 4554469 1
8 4146094 4083073 4278849 1
END
$p0s2 << END
0 298061.1 295995.2 299603.9 0
1 919692.4 915760.2 926815.9 0
2 1801684 1799755 1806088 0
3 5582038 5561230 5591324 0
4 1.17598e+07 1.17344e+07 1.179589e+07 0
5 1.921311e+07 1.90714e+07 1.925286e+07 0
6 2.457007e+07 2.445949e+07 2.511897e+07 0
7 2.847002e+07 2.840735e+07 2.854734e+07 0
8 2.950446e+07 2.939864e+07 2.957937e+07 0
END
$p0s3 << END
0 350615.5 348969.1 352425.7 0
1 1085313 1079567 1088978 0
2 2686182 2658559 2696209 0
3 5791060 5768668 5799461 0
4 1.657996e+07 1.632049e+07 1.66307e+07 0
5 4.80118e+07 4.776307e+07 4.81361e+07 0
6 9.766249e+07 9.728146e+07 9.789153e+07 0
7 1.348674e+08 1.339299e+08 1.353435e+08 0
8 1.53208e+08 1.522604e+08 1.539854e+08 0
END
$p0s4 << END
0 299289.1 298548.1 300525.4 0
1 922811.4 920862.1 929324.8 0
2 1805003 1798086 1808799 0
3 5586005 5566500 5596747 0
4 1.177334e+07 1.172296e+07 1.181384e+07 0
5 1.919151e+07 1.909235e+07 1.92391e+07 0
6 2.455746e+07 2.434608e+07 2.46369e+07 0
7 2.844288e+07 2.838697e+07 2.854986e+07 0
8 5.789846e+07 5.782041e+07 5.809961e+07 0
END
$p0s5 << END
0 350377.6 349858.3 350815.6 0
1 1083272 1079365 1087541 0
2 2691530 2690687 2696622 0
3 5783408 5754451 5795910 0
4 1.658889e+07 1.64392e+07 1.664302e+07 0
5 4.809581e+07 4.781144e+07 4.830269e+07 0
6 9.784188e+07 9.710901e+07 9.802555e+07 0
7 1.341933e+08 1.338139e+08 1.349422e+08 0
8 2.91379e+08 2.894326e+08 2.925891e+08 0
END
set style line 1 linecolor rgb '#56B4E9' linewidth 2 pointtype 11 dashtype 2
set style line 2 linecolor rgb '#CC79A7' linewidth 2 pointtype 15 dashtype 2
set style line 3 linecolor rgb '#0072B2' linewidth 2 pointtype 7 dashtype 1
set style line 4 linecolor rgb '#E69F00' linewidth 2 pointtype 5 dashtype 1
set style line 5 linecolor rgb '#009E73' linewidth 2 pointtype 9 dashtype 1
set style line 6 linecolor rgb '#D55E00' linewidth 2 pointtype 13 dashtype 1
set yrange [72.21270907:692270390.5]
set ytics () nomirror out scale 0.4,0
set logscale y
set ytics add ("10" 10)
set ytics add ("100" 100)
set ytics add ("1k" 1000)
set ytics add ("10k" 10000)
set ytics add ("100k" 100000)
set ytics add ("1M" 1000000)
set ytics add ("10M" 10000000)
set ytics add ("100M" 100000000)
set grid ytics linetype 1 linecolor rgb '#E4E4E4'
floor = 72.21270907
set xrange [-0.32:8.32]
set xtics () nomirror out scale 0.4,0
set xtics add ("0" 0)
set xtics add ("1" 1)
set xtics add ("2" 2)
set xtics add ("3" 3)
set xtics add ("4" 4)
set xtics add ("5" 5)
set xtics add ("6" 6)
set xtics add ("7" 7)
set xtics add ("8" 8)
set xtics add ("0" 0)
set xtics add ("1" 1)
set xtics add ("2" 2)
set xtics add ("3" 3)
set xtics add ("4" 4)
set xtics add ("5" 5)
set xtics add ("6" 6)
set xtics add ("7" 7)
set xtics add ("8" 8)
set xtics add ("0" 0)
set xtics add ("1" 1)
set xtics add ("2" 2)
set xtics add ("3" 3)
set xtics add ("4" 4)
set xtics add ("5" 5)
set xtics add ("6" 6)
set xtics add ("7" 7)
set xtics add ("8" 8)
set xtics add ("0" 0)
set xtics add ("1" 1)
set xtics add ("2" 2)
set xtics add ("3" 3)
set xtics add ("4" 4)
set xtics add ("5" 5)
set xtics add ("6" 6)
set xtics add ("7" 7)
set xtics add ("8" 8)
set xtics add ("0" 0)
set xtics add ("1" 1)
set xtics add ("2" 2)
set xtics add ("3" 3)
set xtics add ("4" 4)
set xtics add ("5" 5)
set xtics add ("6" 6)
set xtics add ("7" 7)
set xtics add ("8" 8)
set xtics add ("0" 0)
set xtics add ("1" 1)
set xtics add ("2" 2)
set xtics add ("3" 3)
set xtics add ("4" 4)
set xtics add ("5" 5)
set xtics add ("6" 6)
set xtics add ("7" 7)
set xtics add ("8" 8)
set key at screen 0.717602,0.896296 left top Left reverse noautotitle samplen 2.5 spacing 1.25
set xlabel "subdivision level"
set label "Throughput by subdivision level" at screen 0.0154739,0.955556 left font ',13'
set multiplot
set lmargin at screen 0.0870406
set rmargin at screen 0.705996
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
  $p0s4 using 1:2 with lines linestyle 5, \
  $p0s4 using 1:2:3:4 with yerrorbars linestyle 5 linewidth 1.2 dashtype 1, \
  $p0s4 using 1:($5 > 0 ? $2 : NaN) with points linestyle 5 pointsize 1.7, \
  $p0s4 using 1:($5 == 1 ? $2 : NaN) with points @budget, \
  $p0s4 using 1:($5 == 2 ? $2 : NaN) with points @cores, \
  $p0s5 using 1:2 with lines linestyle 6, \
  $p0s5 using 1:2:3:4 with yerrorbars linestyle 6 linewidth 1.2 dashtype 1, \
  $p0s5 using 1:($5 > 0 ? $2 : NaN) with points linestyle 6 pointsize 1.7, \
  $p0s5 using 1:($5 == 1 ? $2 : NaN) with points @budget, \
  $p0s5 using 1:($5 == 2 ? $2 : NaN) with points @cores, \
  keyentry with linespoints linestyle 1 title "naive", \
  keyentry with linespoints linestyle 2 title "mesh", \
  keyentry with linespoints linestyle 3 title "scalar", \
  keyentry with linespoints linestyle 4 title "simd", \
  keyentry with linespoints linestyle 5 title "openmp", \
  keyentry with linespoints linestyle 6 title "simd-openmp", \
  keyentry with points pointtype 6 linecolor rgb '#444444' title 'stopped at the time budget'
unset label
unset multiplot
