set encoding utf8
set terminal pdfcairo size 6.25in,2.55556in linewidth 0.8 pointscale 0.5 fontscale 0.5 noenhanced font 'DejaVu Sans,11'
guide = "linecolor rgb '#666666' linewidth 1.5 dashtype 2"
budget = "pointtype 7 pointsize 0.6 linecolor rgb 'white'"
cores = "pointtype 2 pointsize 0.8 linewidth 2 linecolor rgb 'white'"
set border 3 linecolor rgb '#555555'
set style fill solid noborder
set errorbars 0.8
set tics textcolor rgb '#000000'
$p0s0 << END
0 4241842 4132768 4419492 1
1 3.508654e+07 3.50343e+07 3.51679e+07 0
2 2.08236e+08 2.060798e+08 2.095858e+08 0
END
$p0s1 << END
3 4.615686e+08 4.594879e+08 4.63806e+08 0
4 1.343733e+09 1.339414e+09 1.347615e+09 0
5 1.108307e+09 1.106313e+09 1.113141e+09 0
6 1.97873e+09 1.974388e+09 1.994399e+09 0
END
set style line 1 linecolor rgb '#0072B2' linewidth 2 pointtype 7 dashtype 1
set style line 2 linecolor rgb '#E69F00' linewidth 2 pointtype 5 dashtype 1
set xrange [1968849.427:1.619223615e+10]
set xtics () nomirror out scale 0.4,0
set logscale x
set xtics add ("1M" 1000000)
set xtics add ("10M" 10000000)
set xtics add ("100M" 100000000)
set xtics add ("1G" 1000000000)
set xtics add ("10G" 1e+10)
set grid xtics linetype 1 linecolor rgb '#E4E4E4'
floor = 1968849.427
set yrange [6.6:-0.6]
set ytics () nomirror out scale 0.4,0
set ytics add ("mesh" 0)
set ytics add ("scalar" 1)
set ytics add ("simd" 2)
set ytics add ("all-three" 3)
set ytics add ("arithmetic" 4)
set ytics add ("stores" 5)
set ytics add ("loads" 6)
set key at screen 0.865556,0.847826 left top Left reverse noautotitle samplen 2.5 spacing 1.25
set xlabel "droplet steps per second"
set label "Kernels against this machine\0047s ceilings, on one core" at screen 0.0177778,0.934783 left font ',13'
set multiplot
set lmargin at screen 0.141111
set rmargin at screen 0.852222
set tmargin at screen 0.847826
set bmargin at screen 0.173913
set ylabel ""
set ytics textcolor rgb '#000000'
set label "4.24M (at budget)" at 4419492,0 left offset 0.6,0 front font ',10'
set label "35.1M" at 3.51679e+07,1 left offset 0.6,0 front font ',10'
set label "208M" at 2.095858e+08,2 left offset 0.6,0 front font ',10'
set label "462M" at 4.63806e+08,3 left offset 0.6,0 front font ',10'
set label "1.34G" at 1.347615e+09,4 left offset 0.6,0 front font ',10'
set label "1.11G" at 1.113141e+09,5 left offset 0.6,0 front font ',10'
set label "1.98G" at 1.994399e+09,6 left offset 0.6,0 front font ',10'
plot NaN, \
  $p0s0 using 2:1:(floor):2:($1-0.34):($1+0.34) with boxxyerror linestyle 1, \
  $p0s0 using 2:1:3:4 with xerrorbars linecolor rgb '#222222' pointsize 0, \
  $p0s1 using 2:1:(floor):2:($1-0.34):($1+0.34) with boxxyerror linestyle 2, \
  $p0s1 using 2:1:3:4 with xerrorbars linecolor rgb '#222222' pointsize 0, \
  keyentry with boxes linestyle 1 title "kernel", \
  keyentry with boxes linestyle 2 title "ceiling"
unset label
unset multiplot
