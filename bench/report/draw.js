// The script of report.html. Each <section data-charts> holds its charts as JSON.
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#777777', '#b5a800'];

Chart.defaults.color = getComputedStyle(document.body).color;
Chart.defaults.borderColor = '#8884';

const short = (value) => Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 9 });
const wrapped = (label) => label.match(/\S.{0,15}(?=\s|$)|\S+/g);
const decades = (value) => (Math.abs(Math.log10(value) - Math.round(Math.log10(value))) < 1e-9 ? short(value) : null);
const axis = (text) => ({ type: 'logarithmic', title: { display: true, text }, ticks: { callback: decades } });

function draw(canvas, { type, x, y, labels, datasets }) {
  const bars = type === 'bar';
  const scales = { x: axis(x), y: bars ? { ticks: { autoSkip: false }, grid: { display: false } } : axis(y) };
  // A bar starts at the axis, so the shortest needs room below it.
  const least = bars && Math.min(...datasets.flatMap(({ data }) => data.filter(Boolean)));
  if (bars) scales.x.min = 10 ** Math.floor(Math.log10(least / 1.5));
  const height = bars ? 70 + labels.length * Math.max(44, 14 + 10 * datasets.length) : 280;
  canvas.parentNode.style.height = `${height + 14 * datasets.length}px`;
  const label = ({ raw, dataset }) =>
    bars ? `${dataset.label}: ${short(raw)}` : [raw.name ?? dataset.label, `${short(raw.x)}, ${short(raw.y)}`];
  return new Chart(canvas, {
    type,
    data: {
      labels: labels?.map(wrapped),
      datasets: datasets.map((dataset, i) => ({
        ...dataset,
        backgroundColor: COLOURS[i % COLOURS.length] + (i < COLOURS.length ? '' : '80'),
        borderColor: COLOURS[i % COLOURS.length],
        borderDash: i < COLOURS.length ? [] : [4, 3],
        borderWidth: type === 'line' ? 1.5 : 0,
        pointRadius: type === 'line' ? 0 : 4,
      })),
    },
    options: {
      indexAxis: bars ? 'y' : 'x',
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'nearest', intersect: bars },
      scales,
      plugins: { legend: { labels: { boxWidth: 12 } }, tooltip: { callbacks: { title: () => '', label } } },
    },
  });
}

for (const section of document.querySelectorAll('[data-charts]')) {
  const charts = JSON.parse(section.dataset.charts);
  const menu = section.querySelector('select');
  let shown;
  function show() {
    shown?.destroy();
    shown = draw(section.querySelector('canvas'), charts[menu?.selectedIndex ?? 0]);
  }
  menu?.addEventListener('change', show);
  show();
}
