//! Draws precision against recall, as SVG.

use relata_eval::Point;

/// The side of the plotted square, in pixels.
const SIDE: f64 = 400.0;
const GRID_STEPS: u8 = 5;
const COLOUR: &str = "#1f5fa8";

/// `curve` runs from the highest score down. A dot marks `threshold` on it.
pub fn precision_recall(curve: &[Point], threshold: f32) -> String {
    let grid: String = (0..=GRID_STEPS).map(grid_lines).collect();
    // Millions of cells fall on a few hundred pixels.
    let mut points: Vec<_> = curve.iter().map(pixel).collect();
    points.dedup();
    let points: String = points.iter().map(|[x, y]| format!("{x},{y} ")).collect();
    let above = curve.iter().take_while(|point| point.score > threshold).last();
    let dot = above.map_or_else(String::new, |point| {
        let ([x, y], f1) = (pixel(point), point.counts.f1());
        format!(
            r#"<circle cx="{x}" cy="{y}" r="4" fill="{COLOUR}"/>
<text x="{SIDE}" y="-12" text-anchor="end" fill="{COLOUR}">F1 {f1:.3} at the threshold {threshold}</text>"#
        )
    });
    let (middle, below, whole) = (SIDE / 2.0, SIDE + 42.0, SIDE + 90.0);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{whole}" height="{whole}" font-family="sans-serif" font-size="13">
<title>Precision against recall</title>
<rect width="100%" height="100%" fill="white"/>
<g transform="translate(65 35)" text-anchor="middle">
{grid}<text x="{middle}" y="{below}">Recall</text>
<text transform="translate(-42 {middle}) rotate(-90)">Precision</text>
<polyline points="{points}" fill="none" stroke="{COLOUR}" stroke-width="2" stroke-linejoin="round"/>
{dot}
</g>
</svg>
"#
    )
}

fn pixel(point: &Point) -> [f64; 2] {
    [point.counts.recall(), 1.0 - point.counts.precision()].map(|share| (share * SIDE).round())
}

/// One line of each direction, with their labels.
fn grid_lines(step: u8) -> String {
    let share = f64::from(step) / f64::from(GRID_STEPS);
    let (x, y) = ((share * SIDE).round(), (SIDE - share * SIDE).round());
    format!(
        r#"<path d="M{x} 0V{SIDE}M0 {y}H{SIDE}" stroke="lightgray"/>
<text x="{x}" y="{SIDE}" dy="20">{share:.1}</text>
<text x="-8" y="{y}" dy="4" text-anchor="end">{share:.1}</text>
"#
    )
}
