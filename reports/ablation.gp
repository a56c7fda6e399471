set encoding utf8
set terminal pdfcairo size 6.08333in,2.79167in linewidth 0.8 pointscale 0.5 fontscale 0.5 noenhanced font 'DejaVu Sans,11'
guide = "linecolor rgb '#666666' linewidth 1.5 dashtype 2"
budget = "pointtype 7 pointsize 0.6 linecolor rgb 'white'"
cores = "pointtype 2 pointsize 0.8 linewidth 2 linecolor rgb 'white'"
set border 3 linecolor rgb '#555555'
set style fill solid noborder
set errorbars 0.8
set tics textcolor rgb '#000000'
$p0s0 << END
0 52.75428 52.17953 53.29553 1
1 4241842 4132768 4419492 1
2 1.804446e+07 1.797627e+07 1.819675e+07 0
3 2.010531e+07 2.00986e+07 2.01179e+07 0
4 3.508654e+07 3.50343e+07 3.51679e+07 0
5 1.369448e+08 1.353431e+08 1.377768e+08 0
6 2.08236e+08 2.060798e+08 2.095858e+08 0
7 3.574818e+08 3.524258e+08 3.598761e+08 0
END
set style line 1 linecolor rgb '#0072B2' linewidth 2 pointtype 7 dashtype 1
set xrange [0:481842477]
set xtics () nomirror out scale 0.4,0
set xtics add ("0" 0)
set xtics add ("100M" 100000000)
set xtics add ("200M" 200000000)
set xtics add ("300M" 300000000)
set xtics add ("400M" 400000000)
set grid xtics linetype 1 linecolor rgb '#E4E4E4'
floor = 0
set yrange [7.6:-0.6]
set ytics () nomirror out scale 0.4,0
set ytics add ("naive" 0)
set ytics add ("+ adjacency" 1)
set ytics add ("+ chart layout" 2)
set ytics add ("+ tile order" 3)
set ytics add ("+ lock-step packets" 4)
set ytics add ("+ 4 SIMD lanes" 5)
set ytics add ("+ 8 SIMD lanes" 6)
set ytics add ("+ every core" 7)
set key at screen 0.981735,0.860697 left top Left reverse noautotitle samplen 2.5 spacing 1.25
set xlabel "droplet steps per second"
set label "Where the speed comes from" at screen 0.0182648,0.940299 left font ',13'
set multiplot
set lmargin at screen 0.237443
set rmargin at screen 0.968037
set tmargin at screen 0.860697
set bmargin at screen 0.159204
set ylabel ""
set ytics textcolor rgb '#000000'
set label "52.8 (at budget)" at 53.29553,0 left offset 0.6,0 front font ',10'
set label "4.24M (at budget)" at 4419492,1 left offset 0.6,0 front font ',10'
set label "18M" at 1.819675e+07,2 left offset 0.6,0 front font ',10'
set label "20.1M" at 2.01179e+07,3 left offset 0.6,0 front font ',10'
set label "35.1M" at 3.51679e+07,4 left offset 0.6,0 front font ',10'
set label "137M" at 1.377768e+08,5 left offset 0.6,0 front font ',10'
set label "208M" at 2.095858e+08,6 left offset 0.6,0 front font ',10'
set label "357M" at 3.598761e+08,7 left offset 0.6,0 front font ',10'
plot NaN, \
  $p0s0 using 2:1:(floor):2:($1-0.34):($1+0.34) with boxxyerror linestyle 1, \
  $p0s0 using 2:1:3:4 with xerrorbars linecolor rgb '#222222' pointsize 0
unset label
unset multiplot
