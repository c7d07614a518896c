import styles from "../../calibration/CurveChart.module.css";

const [WIDTH, HEIGHT] = [280, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [48, 270, 10, 128];
const LOOKS = [styles.new, styles.old];

interface Props {
  title: string;
  across: string;
  lines: [number, number][][];
  format: (value: number) => string;
}

/** Round figures that span the values. */
function ticksFor(values: number[], most: number) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const least = (high - low || 1) / most;
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((size) => size * unit >= least) ?? 10);
  const first = Math.floor(low / step + 1e-9);
  const count = Math.max(Math.ceil(high / step - 1e-9) - first, 1) + 1;
  return Array.from({ length: count }, (_, at) => Number(((first + at) * step).toPrecision(6)));
}

function scale(ticks: number[], from: number, to: number) {
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  return (value: number) => from + ((value - low) / (high - low)) * (to - from);
}

export function LineChart({ title, across, lines, format }: Props) {
  const points = lines.flat();
  if (points.length === 0) return null;
  const xTicks = ticksFor(
    points.map(([x]) => x),
    6,
  );
  const yTicks = ticksFor([0, ...points.map(([, y]) => y)], 4);
  const [x, y] = [scale(xTicks, LEFT, RIGHT), scale(yTicks, BOTTOM, TOP)];
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`${title}: ${across}`}
        className={styles.chart}
      >
        {yTicks.map((tick) => (
          <g key={tick}>
            <line x1={LEFT} x2={RIGHT} y1={y(tick)} y2={y(tick)} className={styles.grid} />
            <text x={LEFT - 6} y={y(tick) + 4} textAnchor="end">
              {format(tick)}
            </text>
          </g>
        ))}
        {xTicks.map((tick) => (
          <text key={tick} x={x(tick)} y={BOTTOM + 18} textAnchor="middle">
            {tick}
          </text>
        ))}
        <text x={(LEFT + RIGHT) / 2} y={HEIGHT - 5} textAnchor="middle">
          {across}
        </text>
        {lines.map((line, at) => (
          <polyline
            key={at}
            points={line.map(([a, b]) => `${x(a)},${y(b)}`).join(" ")}
            className={LOOKS[at]}
          />
        ))}
      </svg>
    </figure>
  );
}

export function LineLegend({ names }: { names: string[] }) {
  return (
    <p className={styles.legend}>
      {names.map((name, at) => (
        <span key={name}>
          <svg viewBox="0 0 28 12" aria-hidden>
            <polyline points="1,6 27,6" className={LOOKS[at]} />
          </svg>
          {name}
        </span>
      ))}
    </p>
  );
}
