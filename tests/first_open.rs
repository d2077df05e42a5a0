//! A process of its own, since only its first sessions can race.

use std::sync::Barrier;

use relata::{Config, Model};

#[test]
fn the_first_models_of_a_process_may_open_at_once() {
    const THREADS: usize = 16;
    let (file, start) =
        (include_bytes!("fixtures/format-4/pcnn-gcn.relata"), Barrier::new(THREADS));
    relata::runtime::environment(&Config::default()).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| {
                start.wait();
                assert_eq!(Model::from_bytes(file, &Config::default()).err(), None);
            });
        }
    });
}
