# Draws the chart again, as PNG.
set terminal pngcairo size 1440,810 font "sans-serif,10" fontscale 1.5 linewidth 1.5 pointscale 1.5 noenhanced
set output "chart.png"
replot
unset output
