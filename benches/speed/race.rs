//! Contenders take turns within a round, so a slow spell of the machine slows them all.

use std::env;
use std::time::Instant;

const ROUNDS: usize = 5;

/// A name, and a run.
pub type Contender<'a> = (&'static str, Box<dyn FnMut() -> Lap + 'a>);

#[derive(Clone, Copy, Default)]
pub struct Lap {
    /// Items a second.
    pub rate: f64,
    /// Of the contender's process, if it has its own.
    pub peak_kilobytes: Option<f64>,
}

pub fn timed<'a>(name: &'static str, items: usize, mut work: impl FnMut() + 'a) -> Contender<'a> {
    let run = move || {
        let start = Instant::now();
        work();
        Lap { rate: items as f64 / start.elapsed().as_secs_f64(), peak_kilobytes: None }
    };
    (name, Box::new(run))
}

pub fn race(title: &str, contenders: Vec<Contender<'_>>) {
    race_for(env::var("RELATA_ROUNDS").map_or(ROUNDS, |n| n.parse().unwrap()), title, contenders);
}

/// Prints each contender's median rate and time for an item, the median and range of its ratio to
/// the first contender in the same round, and its median peak memory.
pub fn race_for(count: usize, title: &str, mut contenders: Vec<Contender<'_>>) {
    let round = |number: usize| {
        // Each goes first in turn.
        let mut laps = vec![Lap::default(); contenders.len()];
        for turn in 0..laps.len() {
            let place = (number + turn) % laps.len();
            laps[place] = contenders[place].1();
        }
        laps
    };
    let rounds: Vec<_> = (0..count).map(round).collect();
    let spread = |figure: &dyn Fn(&Vec<Lap>) -> f64| {
        let mut figures: Vec<_> = rounds.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        [0, count / 2, count - 1].map(|place| figures[place])
    };
    println!("{title}");
    for (number, (name, _)) in contenders.iter().enumerate() {
        let [_, rate, _] = spread(&|round| round[number].rate);
        let [least, ratio, most] = spread(&|round| round[number].rate / round[0].rate);
        let [_, peak, _] = spread(&|round| round[number].peak_kilobytes.unwrap_or(0.0));
        let peak = if peak > 0.0 { format!("{:.0} MB", peak * 1.024e-3) } else { String::new() };
        let each = 1e3 / rate;
        println!(
            "  {name:20}{rate:9.1}/s {each:9.3} ms  {ratio:.2}× ({least:.2}–{most:.2})  {peak}"
        );
    }
}
