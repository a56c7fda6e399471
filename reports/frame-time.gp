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
0 0.00575843 0.005754489 0.00580175 0
1 0.01211027 0.01197153 0.0141862 0
2 0.02930823 0.02862485 0.03019143 0
3 0.07052158 0.06956704 0.07195084 0
4 0.2437476 0.2432367 0.2474504 0
5 0.9555687 0.9534268 0.9595209 1
6 3.833973 3.822291 3.844523 1
7 15.38526 15.36393 15.4151 1
8 61.48526 61.03672 61.66919 1
END
$p0s1 << END
0 0.005783097 0.005775905 0.005800704 0
1 0.01073525 0.0106685 0.0107695 0
2 0.02450625 0.0238185 0.0260488 0
3 0.0674327 0.06703413 0.06893163 0
4 0.2409261 0.240558 0.2420555 0
5 0.8754226 0.8734441 0.877159 1
6 3.484282 3.471597 3.491591 1
7 13.65164 13.62414 13.73264 1
8 49.72567 49.55944 49.93446 1
END
$p0s2 << END
0 0.005788651 0.0057796 0.005799505 0
1 0.0104343 0.0104018 0.0104798 0
2 0.02486777 0.02423136 0.02582194 0
3 0.06411968 0.0632358 0.0667616 0
4 0.2333249 0.2310237 0.2356614 0
5 0.871967 0.8678405 0.874815 1
6 3.3548 3.34524 3.360776 1
7 13.69055 13.65832 13.71928 1
8 49.81085 49.23112 50.11658 1
END
$p1s0 << END
0 0.01320562 0.01290066 0.0136505 0
1 0.009398102 0.00934926 0.01038564 0
2 0.01379096 0.01342235 0.01525968 0
3 0.01325788 0.01295747 0.0153755 0
4 0.01246746 0.012394 0.01252414 0
5 0.01124875 0.01107754 0.01156051 0
6 0.01072614 0.01048345 0.01083127 0
7 0.01757605 0.0163376 0.01848786 0
8 0.02450366 0.02389743 0.02500602 0
END
$p1s1 << END
0 0.01033646 0.01031126 0.01074566 0
1 0.00885829 0.00873928 0.0093098 0
2 0.01177947 0.01171835 0.0118655 0
3 0.01090611 0.01081119 0.01095456 0
4 0.01083364 0.01074468 0.01087328 0
5 0.01011397 0.010074 0.0101524 0
6 0.0101233 0.01010351 0.01042119 0
7 0.0149004 0.014266 0.0153727 0
8 0.02426605 0.02337007 0.0249466 0
END
$p1s2 << END
0 0.009812439 0.0097992 0.009825481 0
1 0.0093117 0.009261605 0.009891945 0
2 0.01265854 0.01133918 0.01272645 0
3 0.0108345 0.01065422 0.01109301 0
4 0.01031842 0.0100931 0.01076333 0
5 0.009525639 0.0095108 0.009544399 0
6 0.00978828 0.009739104 0.01026363 0
7 0.01446519 0.01389027 0.01497497 0
8 0.02413536 0.0237006 0.0245651 0
END
set style line 1 linecolor rgb '#E69F00' linewidth 2 pointtype 5 dashtype 1
set style line 2 linecolor rgb '#009E73' linewidth 2 pointtype 9 dashtype 1
set style line 3 linecolor rgb '#D55E00' linewidth 2 pointtype 13 dashtype 1
set yrange [0.003297638732:107.6147827]
set ytics () nomirror out scale 0.4,0
set logscale y
set ytics add ("0.001" 0.001)
set ytics add ("0.01" 0.01)
set ytics add ("0.1" 0.1)
set ytics add ("1" 1)
set ytics add ("10" 10)
set ytics add ("100" 100)
set grid ytics linetype 1 linecolor rgb '#E4E4E4'
floor = 0.003297638732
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
set arrow from graph 0, first 16.7 to graph 1, first 16.7 nohead @guide
set xlabel "subdivision level"
set label "The slowest frames: 99th-percentile frame time" at screen 0.0130933,0.948498 left font ',13'
set multiplot
set lmargin at screen 0.0736498
set rmargin at screen 0.400982
set tmargin at screen 0.824034
set bmargin at screen 0.137339
set label "naive" at graph 0.5,1 centre offset 0,0.9
set ylabel "99th-percentile frame time (ms)"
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
