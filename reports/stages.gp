set encoding utf8
set terminal pdfcairo size 7.29167in,3.75in linewidth 0.8 pointscale 0.5 fontscale 0.5 noenhanced font 'DejaVu Sans,11'
guide = "linecolor rgb '#666666' linewidth 1.5 dashtype 2"
budget = "pointtype 7 pointsize 0.6 linecolor rgb 'white'"
cores = "pointtype 2 pointsize 0.8 linewidth 2 linecolor rgb 'white'"
set border 3 linecolor rgb '#555555'
set style fill solid noborder
set errorbars 0.8
set tics textcolor rgb '#000000'
$p0s0 << END
0 3.2291e-05 3.0156e-05 3.2951e-05 0
1 3.17445e-05 2.7271e-05 3.4395e-05 0
2 3.4199e-05 3.0767e-05 4.0396e-05 0
3 3.7415e-05 3.2942e-05 3.9374e-05 0
4 4.12225e-05 3.6759e-05 4.2479e-05 0
5 6.10995e-05 5.9491e-05 6.934e-05 0
6 0.000131862 0.000126627 0.000135473 0
7 0.0002909295 0.000279283 0.000297237 0
8 0.001036735 0.001007276 0.001046469 0
END
$p0s1 << END
0 5.7864e-05 5.6496e-05 5.9751e-05 0
1 6.0258e-05 5.8479e-05 6.7186e-05 0
2 6.4596e-05 5.846e-05 6.7616e-05 0
3 8.1092e-05 7.9529e-05 8.5199e-05 0
4 0.0001347365 0.000131987 0.000155651 0
5 0.000345612 0.000342691 0.000361346 0
6 0.00123952 0.001229031 0.001266141 0
7 0.00465093 0.003017969 0.004686662 0
8 0.0132735 0.01035846 0.01490822 0
END
$p0s2 << END
0 0.000515911 0.000515264 0.000516697 0
1 0.0005006945 0.0004986885 0.0005024755 0
2 0.0007378543 0.0007364735 0.000738167 0
3 0.001340569 0.001337754 0.001347412 0
4 0.00185785 0.001851756 0.001874799 0
5 0.00255865 0.002547664 0.002573783 0
6 0.005027017 0.005017767 0.005064986 0
7 0.01465481 0.01457352 0.0146964 0
8 0.02699384 0.02688214 0.02717529 0
END
set style line 1 linecolor rgb '#0072B2' linewidth 2 pointtype 7 dashtype 1
set style line 2 linecolor rgb '#E69F00' linewidth 2 pointtype 5 dashtype 1
set style line 3 linecolor rgb '#009E73' linewidth 2 pointtype 9 dashtype 1
set yrange [1.802157219e-05:0.04112279027]
set ytics () nomirror out scale 0.4,0
set logscale y
set ytics add ("0.00001" 1e-05)
set ytics add ("0.0001" 0.0001)
set ytics add ("0.001" 0.001)
set ytics add ("0.01" 0.01)
set grid ytics linetype 1 linecolor rgb '#E4E4E4'
floor = 1.802157219e-05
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
set key at screen 0.739048,0.896296 left top Left reverse noautotitle samplen 2.5 spacing 1.25
set xlabel "subdivision level"
set label "Building, noise and erosion, timed apart" at screen 0.0152381,0.955556 left font ',13'
set multiplot
set lmargin at screen 0.118095
set rmargin at screen 0.727619
set tmargin at screen 0.896296
set bmargin at screen 0.118519
set ylabel "seconds"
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
  keyentry with linespoints linestyle 1 title "building the surface (s)", \
  keyentry with linespoints linestyle 2 title "noise (s)", \
  keyentry with linespoints linestyle 3 title "erosion (s)"
unset label
unset multiplot
