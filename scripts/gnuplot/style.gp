# The look of every chart. report/gnuplot.py has set the axes and these:
#   $points   x, y, mark, low, high; one index a curve       $lines   x, y
#   name, colour, symbol, dash   an entry a curve            marked   whether each mark occurs
#   heading, conditions          two lines of text
#   curves, rows                 how many curves, and bars
# Text is never "enhanced", which would turn _ and ^ in names into markup.
set terminal svg size 860,500 font "Helvetica,Arial,sans-serif,13" noenhanced background "white"
set output "chart.svg"
set border 3 linecolor "#555555"
set tics nomirror out scale 0.6
unset mxtics
unset mytics
set grid xtics ytics linetype 1 linewidth 1 linecolor "#e6e6e6"
set key outside right top Left reverse samplen 2.5 spacing 1.25
set errorbars 0.5
set style textbox opaque noborder margins 0.3,0.3
set tmargin at screen 0.87
set label heading at screen 0.012,0.965 left font ",16"
set label conditions at screen 0.012,0.922 left font ",11" textcolor "#555555"

array mark_name[3] = ["time limit", "memory limit", "wrong or crashed"]
array mark_symbol[3] = [2, 4, 3]
spread(value) = valid(4) ? value : NaN
only(mark, value) = column(3) == mark ? value : NaN
