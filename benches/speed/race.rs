//! Contenders take turns within a round, so a slow spell of the machine slows them all.

use std::env;
use std::time::Instant;

const ROUNDS: usize = 9;

/// A name, and a run that returns its items per second.
pub type Contender<'a> = (&'static str, Box<dyn FnMut() -> f64 + 'a>);

pub fn timed<'a>(name: &'static str, items: usize, mut work: impl FnMut() + 'a) -> Contender<'a> {
    let run = move || {
        let start = Instant::now();
        work();
        items as f64 / start.elapsed().as_secs_f64()
    };
    (name, Box::new(run))
}

/// Prints each contender's median rate, and beside the first contender in the same round, its ratio
/// and the time that it adds to an item.
pub fn race(title: &str, mut contenders: Vec<Contender<'_>>) {
    let round = |number: usize| {
        // Each goes first in turn.
        let mut rates = vec![0.0; contenders.len()];
        for turn in 0..rates.len() {
            let place = (number + turn) % rates.len();
            rates[place] = contenders[place].1();
        }
        rates
    };
    let count = env::var("RELATA_ROUNDS").map_or(ROUNDS, |count| count.parse().unwrap());
    let rounds: Vec<_> = (0..count).map(round).collect();
    let spread = |figure: &dyn Fn(&Vec<f64>) -> f64| {
        let mut figures: Vec<_> = rounds.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        [0, count / 2, count - 1].map(|place| figures[place])
    };
    println!("{title}");
    for (number, (name, _)) in contenders.iter().enumerate() {
        let [_, rate, _] = spread(&|round| round[number]);
        let [least, ratio, most] = spread(&|round| round[number] / round[0]);
        let [_, added, _] = spread(&|round| 1e6 / round[number] - 1e6 / round[0]);
        println!("  {name:20}{rate:8.0}  {ratio:.2}× ({least:.2} to {most:.2})  {added:+.1} µs");
    }
}
