set encoding utf8
set terminal pdfcairo size 6.24306in,3.75in linewidth 0.8 pointscale 0.5 fontscale 0.5 noenhanced font 'DejaVu Sans,11'
guide = "linecolor rgb '#666666' linewidth 1.5 dashtype 2"
budget = "pointtype 7 pointsize 0.6 linecolor rgb 'white'"
cores = "pointtype 2 pointsize 0.8 linewidth 2 linecolor rgb 'white'"
set border 3 linecolor rgb '#555555'
set style fill solid noborder
set errorbars 0.8
set tics textcolor rgb '#000000'
$p0s0 << END
0 1 1 1 0
1 1 1 1 0
2 1 1 1 0
3 1 1 1 0
4 1 1 1 0
5 1 1 1 0
6 1 1 1 0
7 1 1 1 0
8 1 1 1 0
END
$p0s1 << END
0 1.176321 1.164768 1.190647 0
1 1.180083 1.164813 1.189152 0
2 1.490928 1.471999 1.498098 0
3 1.037445 1.031718 1.042838 0
4 1.409885 1.383574 1.41726 0
5 2.498908 2.48083 2.523994 0
6 3.974856 3.872828 4.00219 0
7 4.737175 4.691502 4.764383 0
8 5.192704 5.14752 5.237841 0
END
$p0s2 << END
0 1.00412 0.996476 1.015305 0
1 1.003391 0.9935761 1.014812 0
2 1.001842 0.9955694 1.005025 0
3 1.000711 0.9955603 1.006387 0
4 1.001151 0.9938173 1.00677 0
5 0.9988758 0.9916631 1.008793 0
6 0.9994868 0.9692308 1.007253 0
7 0.9990467 0.9943823 1.005017 0
8 1.962362 1.954755 1.976269 0
END
$p0s3 << END
0 1.175523 1.167736 1.185207 0
1 1.177863 1.164595 1.187583 0
2 1.493897 1.489787 1.498327 0
3 1.036075 1.029175 1.042199 0
4 1.410644 1.393638 1.41831 0
5 2.503281 2.483342 2.532729 0
6 3.982157 3.865963 4.007669 0
7 4.713496 4.687438 4.750257 0
8 9.875758 9.784948 9.952471 0
END
set style line 1 linecolor rgb '#0072B2' linewidth 2 pointtype 7 dashtype 1
set style line 2 linecolor rgb '#E69F00' linewidth 2 pointtype 5 dashtype 1
set style line 3 linecolor rgb '#009E73' linewidth 2 pointtype 9 dashtype 1
set style line 4 linecolor rgb '#D55E00' linewidth 2 pointtype 13 dashtype 1
set yrange [0:10.54961883]
set ytics () nomirror out scale 0.4,0
set ytics add ("0×" 0)
set ytics add ("2×" 2)
set ytics add ("4×" 4)
set ytics add ("6×" 6)
set ytics add ("8×" 8)
set ytics add ("10×" 10)
set grid ytics linetype 1 linecolor rgb '#E4E4E4'
floor = 0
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
set key at screen 0.825362,0.896296 left top Left reverse noautotitle samplen 2.5 spacing 1.25
set xlabel "subdivision level"
set label "Speed-up over scalar" at screen 0.0177976,0.955556 left font ',13'
set multiplot
set lmargin at screen 0.100111
set rmargin at screen 0.812013
set tmargin at screen 0.896296
set bmargin at screen 0.118519
set ylabel "times the speed of scalar"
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
  keyentry with linespoints linestyle 1 title "scalar", \
  keyentry with linespoints linestyle 2 title "simd", \
  keyentry with linespoints linestyle 3 title "openmp", \
  keyentry with linespoints linestyle 4 title "simd-openmp"
unset label
unset multiplot
