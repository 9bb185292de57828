# Lines and points, with the spread of repeated runs, and a mark where a run hit a limit.
size = crowded ? 0.45 : 0.65
plot for [i=1:curves] $lines index i-1 with lines linewidth 2 dashtype dash[i] linecolor rgb colour[i] notitle, \
     for [i=1:curves] $points index i-1 using 1:(spread($2)):4:5 \
         with yerrorbars pointtype -1 linecolor rgb colour[i] notitle, \
     for [i=1:curves] $points index i-1 using 1:(only(0, $2)) \
         with points pointtype symbol[i] pointsize size linecolor rgb colour[i] notitle, \
     for [m=1:3] for [i=1:curves] $points index i-1 using 1:(only(m, $2)) \
         with points pointtype mark_symbol[m] pointsize 0.85 linewidth 1.5 linecolor rgb colour[i] notitle, \
     for [i=1:curves] keyentry with linespoints linewidth 2 dashtype dash[i] pointtype symbol[i] pointsize 0.65 \
         linecolor rgb colour[i] title name[i], \
     for [m=1:3] keyentry with points pointtype mark_symbol[m] pointsize 0.85 linewidth 1.5 linecolor "#555555" \
         title (marked[m] ? mark_name[m] : "")
