import { BarController, BarElement, CategoryScale, Chart, Legend, LogarithmicScale, Tooltip } from 'chart.js';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { duration } from '../ui/format.js';

Chart.register(BarController, BarElement, CategoryScale, LogarithmicScale, Legend, Tooltip);

export interface Series {
  label: string;
  colour: string;
  /** Milliseconds. */
  data: (number | null)[];
}

const ROW_PX = 40;
const GRID = '#8883';

const isDecade = (value: number): boolean => Math.abs(Math.log10(value) - Math.round(Math.log10(value))) < 1e-9;

function draw(canvas: HTMLCanvasElement, labels: string[], series: Series[]): Chart {
  const { color, fontFamily } = getComputedStyle(canvas);
  Chart.defaults.color = color;
  Chart.defaults.font.family = fontFamily;
  // A bar starts at the axis, so the shortest needs room below it.
  const least = Math.min(...series.flatMap(({ data }) => data.map((ms) => ms || Number.POSITIVE_INFINITY)));
  return new Chart(canvas, {
    type: 'bar',
    data: {
      labels: labels.map((label) => label.match(/\S.{0,15}(?=\s|$)|\S+/g) ?? ''),
      datasets: series.map(({ label, colour, data }) => ({ label, data, backgroundColor: colour, borderRadius: 3 })),
    },
    options: {
      indexAxis: 'y',
      animation: false,
      maintainAspectRatio: false,
      scales: {
        x: {
          type: 'logarithmic',
          min: 10 ** Math.floor(Math.log10(least / 1.5)),
          afterBuildTicks: (axis) => (axis.ticks = axis.ticks.filter(({ value }) => isDecade(value))),
          ticks: { maxRotation: 0, callback: (value) => duration(Number(value)) },
          grid: { color: GRID },
        },
        y: { ticks: { autoSkip: false }, grid: { display: false } },
      },
      plugins: {
        legend: { labels: { boxWidth: 12 } },
        tooltip: { callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${duration(Number(raw))}` } },
      },
    },
  });
}

/** Times as bars on a logarithmic axis. */
export function Bars({ title, labels, series }: { title: string; labels: string[]; series: Series[] }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    let chart: Chart | undefined;
    function redraw(): void {
      chart?.destroy();
      chart = draw(canvas.current as HTMLCanvasElement, labels, series);
    }
    const theme = matchMedia('(prefers-color-scheme: dark)');
    theme.addEventListener('change', redraw);
    redraw();
    return () => {
      theme.removeEventListener('change', redraw);
      chart?.destroy();
    };
  }, [JSON.stringify([labels, series])]);
  return (
    <div class="chart" style={{ height: `${70 + ROW_PX * labels.length}px` }}>
      <canvas ref={canvas} role="img" aria-label={`${title}. The table below has the figures.`} />
    </div>
  );
}
