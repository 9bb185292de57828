# The look of every chart. report/gnuplot.py has set the titles, axes and these:
#   $points   x, y, mark, low, high; one index a curve       $lines   x, y
#   name, colour, symbol, dash   an entry a curve            marked   whether each mark occurs
# Text is never "enhanced", which would turn _ and ^ in names into markup.
set terminal svg size 960,540 font "Helvetica,Arial,sans-serif,13" noenhanced background "white"
set output "chart.svg"
set border 3 linecolor "#555555"
set tics nomirror out scale 0.6
unset mxtics
unset mytics
set grid xtics ytics linetype 1 linewidth 1 linecolor "#e6e6e6"
set key outside right top Left reverse samplen 2.5 spacing 1.25
set errorbars 0.5

array mark_name[3] = ["time limit", "memory limit", "wrong or crashed"]
array mark_symbol[3] = [2, 4, 3]
only(mark, value) = column(3) == mark ? value : NaN
