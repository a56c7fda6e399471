set encoding utf8
set terminal pdfcairo size 8.48611in,3.23611in linewidth 0.8 pointscale 0.5 fontscale 0.5 noenhanced font 'DejaVu Sans,11'
guide = "linecolor rgb '#666666' linewidth 1.5 dashtype 2"
budget = "pointtype 7 pointsize 0.6 linecolor rgb 'white'"
cores = "pointtype 2 pointsize 0.8 linewidth 2 linecolor rgb 'white'"
set border 3 linecolor rgb '#555555'
set style fill solid noborder
set errorbars 0.8
set tics textcolor rgb '#000000'
$p0s0 << END
0 234274.5 232339.3 234827.2 0
1 109268.9 108780.3 109571.3 0
2 54233.42 54171.81 54629.16 0
3 20278.1 20266.34 20357.69 0
4 5651.11 5645.748 5681.076 0
5 1388.694 1386.79 1395.502 1
6 337.2305 336.8473 338.2785 1
7 77.00209 76.92344 77.09972 1
8 23.10166 23.06115 23.19519 1
END
$p0s1 << END
0 233303.5 233124.7 233479.8 0
1 131556.6 130956.2 131931 0
2 65719.35 65653.63 65886.73 0
3 23300.13 23222.97 23361.88 0
4 6173.376 6162.702 6178.1 0
5 1560.626 1557.583 1562.247 1
6 413.7509 412.9539 415.1388 1
7 103.1747 103.015 103.5927 1
8 31.15207 31.0322 31.29862 1
END
$p0s2 << END
0 232956.3 232744.9 233345 0
1 137739 137522.7 138355.9 0
2 69311.28 69202.1 69556.3 0
3 24806.76 24721.11 24888.48 0
4 6456.495 6438.354 6464.605 0
5 1614.312 1612.535 1620.294 1
6 436.2877 435.7072 437.7706 1
7 103.2184 102.3969 103.2579 1
8 31.08407 30.81254 31.58398 1
END
$p1s0 << END
0 183436.8 182982.8 184683.6 0
1 142940.6 142448.3 143798.1 0
2 113579.2 112733 113972.2 0
3 118371.7 117749.6 118936.3 0
4 129421.6 128843.5 129631 0
5 142641.5 141935.4 142940.3 0
6 141644.3 141240.8 142198.4 0
7 133210.5 132368.1 133412.5 0
8 108774.8 107275.1 109731.9 0
END
$p1s1 << END
0 205418.3 204399.3 206458 0
1 154431.9 153808.1 154955.7 0
2 132468 132158.1 132921.5 0
3 151813.8 150873.7 152287.3 0
4 155944.5 155683.4 156532.7 0
5 164000.2 163359.8 164281 0
6 162762.9 162480.4 163240.4 0
7 151396.2 147422.9 152730.6 0
8 120464.9 119296.6 121262.6 0
END
$p1s2 << END
0 217991.2 217390.1 219401.9 0
1 159063.3 158403.1 159818.6 0
2 137697 137558.7 138417.1 0
3 151338.1 150502.6 151942.1 0
4 160735 160317.6 162080.8 0
5 171467.1 170897.4 171640.8 0
6 165698.3 164229.5 165935.6 0
7 153132.1 152635.7 153738.3 0
8 119972.9 118380.9 122088.8 0
END
set style line 1 linecolor rgb '#E69F00' linewidth 2 pointtype 5 dashtype 1
set style line 2 linecolor rgb '#009E73' linewidth 2 pointtype 9 dashtype 1
set style line 3 linecolor rgb '#D55E00' linewidth 2 pointtype 13 dashtype 1
set yrange [13.25589069:408526.7002]
set ytics () nomirror out scale 0.4,0
set logscale y
set ytics add ("10" 10)
set ytics add ("100" 100)
set ytics add ("1k" 1000)
set ytics add ("10k" 10000)
set ytics add ("100k" 100000)
set grid ytics linetype 1 linecolor rgb '#E4E4E4'
floor = 13.25589069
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
set key at screen 0.761047,0.824034 left top Left reverse noautotitle samplen 2.5 spacing 1.25
set arrow from graph 0, first 60 to graph 1, first 60 nohead @guide
set xlabel "subdivision level"
set label "Frames per second with 200 drops, 10 at a time" at screen 0.0130933,0.948498 left font ',13'
set multiplot
set lmargin at screen 0.0736498
set rmargin at screen 0.400982
set tmargin at screen 0.824034
set bmargin at screen 0.137339
set label "naive" at graph 0.5,1 centre offset 0,0.9
set ylabel "frames per second"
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
  keyentry with linespoints linestyle 1 title "none", \
  keyentry with linespoints linestyle 2 title "dropoff", \
  keyentry with linespoints linestyle 3 title "dropoff-cap", \
  keyentry with lines @guide title "60 FPS", \
  keyentry with points pointtype 6 linecolor rgb '#444444' title 'stopped at the time budget'
unset label
set lmargin at screen 0.423895
set rmargin at screen 0.751227
set tmargin at screen 0.824034
set bmargin at screen 0.137339
set label "simd-openmp" at graph 0.5,1 centre offset 0,0.9
set ylabel ""
set ytics textcolor rgb '#FFFFFFFF'
plot NaN, \
  $p1s0 using 1:2 with lines linestyle 1, \
  $p1s0 using 1:2:3:4 with yerrorbars linestyle 1 linewidth 1.2 dashtype 1, \
  $p1s0 using 1:($5 > 0 ? $2 : NaN) with points linestyle 1 pointsize 1.7, \
  $p1s0 using 1:($5 == 1 ? $2 : NaN) with points @budget, \
  $p1s0 using 1:($5 == 2 ? $2 : NaN) with points @cores, \
  $p1s1 using 1:2 with lines linestyle 2, \
  $p1s1 using 1:2:3:4 with yerrorbars linestyle 2 linewidth 1.2 dashtype 1, \
  $p1s1 using 1:($5 > 0 ? $2 : NaN) with points linestyle 2 pointsize 1.7, \
  $p1s1 using 1:($5 == 1 ? $2 : NaN) with points @budget, \
  $p1s1 using 1:($5 == 2 ? $2 : NaN) with points @cores, \
  $p1s2 using 1:2 with lines linestyle 3, \
  $p1s2 using 1:2:3:4 with yerrorbars linestyle 3 linewidth 1.2 dashtype 1, \
  $p1s2 using 1:($5 > 0 ? $2 : NaN) with points linestyle 3 pointsize 1.7, \
  $p1s2 using 1:($5 == 1 ? $2 : NaN) with points @budget, \
  $p1s2 using 1:($5 == 2 ? $2 : NaN) with points @cores
unset label
unset multiplot
