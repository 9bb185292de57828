# One horizontal bar a point, with the spread of repeated runs, and a mark where a run hit a limit.
set grid xtics noytics
set ytics scale 0
set yrange [0.3:rows + 0.7]
set rmargin 18
set key below horizontal maxrows 1 samplen 1.5
plot for [i=1:curves] $points index i-1 using 1:2:(0):1:($2 - 0.3):($2 + 0.3) \
         with boxxyerror fillstyle solid noborder linecolor rgb colour[i] title name[i], \
     for [i=1:curves] $points index i-1 using 1:(spread($2)):4:5 \
         with xerrorbars pointtype -1 linecolor "black" notitle, \
     for [m=1:3] $points using 1:(only(m, $2)) with points pointtype mark_symbol[m] pointsize 0.85 linewidth 1.5 \
         linecolor "black" title (marked[m] ? mark_name[m] : "")
