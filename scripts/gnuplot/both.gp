# Draws the chart again, as PNG.
set terminal pngcairo size 1548,900 font "sans-serif,13" fontscale 1.25 linewidth 1.8 pointscale 2.9 noenhanced
set output "chart.png"
replot
unset output
