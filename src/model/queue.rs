//! Merges the batches of callers that wait for the same graph on an accelerator.
//!
//! It has no thread: whichever caller finds the graph idle runs the next batch, for all who are in it.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender, TryRecvError};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::batching::{Batching, Sequence, Size};
use crate::{ErrorKind, Result};

pub(crate) struct Queue<J, T> {
    pub batching: Batching,
    line: Mutex<Line<J, T>>,
    run_ended: Condvar,
}

struct Line<J, T> {
    waiting: VecDeque<(Vec<J>, Reply<T>)>,
    is_running: bool,
}

type Reply<T> = Sender<Result<Vec<T>>>;

impl<J: Sequence, T> Queue<J, T> {
    pub fn new(batching: Batching) -> Self {
        let line = Mutex::new(Line { waiting: VecDeque::new(), is_running: false });
        Self { batching, line, run_ended: Condvar::new() }
    }

    /// A result for each job of `batch`. `work` may be given other callers' jobs, or none of these.
    pub fn run(&self, batch: Vec<J>, work: impl Fn(&[J]) -> Result<Vec<T>>) -> Result<Vec<T>> {
        if !self.batching.merges_callers() {
            return work(&batch);
        }
        let ((reply, results), mut line) = (mpsc::channel(), self.lock());
        line.waiting.push_back((batch, reply));
        loop {
            match results.try_recv() {
                Ok(results) => return results,
                Err(TryRecvError::Disconnected) => {
                    return Err(ErrorKind::Internal.error("a shared batch met a fault in relata"));
                }
                Err(TryRecvError::Empty) if line.is_running => {
                    line = self.run_ended.wait(line).unwrap_or_else(PoisonError::into_inner);
                }
                Err(TryRecvError::Empty) => line = self.lead(line, &work),
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Line<J, T>> {
        self.line.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the batch that has waited longest, with all the others that fit beside it.
    fn lead<'a>(
        &'a self,
        mut line: MutexGuard<'a, Line<J, T>>,
        work: impl Fn(&[J]) -> Result<Vec<T>>,
    ) -> MutexGuard<'a, Line<J, T>> {
        let (mut jobs, mut replies, mut size) = (Vec::new(), Vec::new(), Size::default());
        for (batch, reply) in std::mem::take(&mut line.waiting) {
            let grown = batch.iter().map(J::length).fold(size, Size::with);
            let joins =
                |first: &J| self.batching.holds(grown) && batch.iter().all(|j| j.joins(first));
            if jobs.first().is_none_or(joins) {
                replies.push((batch.len(), reply));
                jobs.extend(batch);
                size = grown;
            } else {
                line.waiting.push_back((batch, reply));
            }
        }
        line.is_running = true;
        drop(line);
        // A panic drops the replies, and so fails the callers in this batch and no others.
        _ = catch_unwind(AssertUnwindSafe(move || {
            let mut results = work(&jobs).map(Vec::into_iter);
            for (count, reply) in replies {
                let own = results.as_mut().map(|results| results.take(count).collect());
                drop(reply.send(own.map_err(|error| error.clone())));
            }
        }));
        let mut line = self.lock();
        line.is_running = false;
        self.run_ended.notify_all();
        line
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;
    use crate::Device;

    /// Runs `callers` while a first caller holds the graph. Returns their results, and the batches.
    fn behind_one(callers: &[&[usize]]) -> (Vec<Option<Vec<usize>>>, Vec<Vec<usize>>) {
        let (queue, batches) = (Queue::new(Batching::padded(Device::WebGpu)), Mutex::new(vec![]));
        let until = |holds: &dyn Fn(&Line<usize, usize>) -> bool| {
            while !holds(&queue.lock()) {
                thread::yield_now();
            }
        };
        let work = |jobs: &[usize]| {
            match jobs {
                [1] => until(&|line| line.waiting.len() == callers.len()),
                _ => batches.lock().unwrap().push(jobs.to_vec()),
            }
            assert!(!jobs.contains(&13), "a fault");
            Ok(jobs.iter().map(|job| 10 * job).collect())
        };
        let results = thread::scope(|scope| {
            scope.spawn(|| queue.run(vec![1], work));
            let call = |(before, jobs): (usize, &&[usize])| {
                until(&|line| line.is_running && line.waiting.len() == before);
                let (queue, jobs) = (&queue, jobs.to_vec());
                scope.spawn(move || queue.run(jobs, work))
            };
            let threads: Vec<_> = callers.iter().enumerate().map(call).collect();
            threads.into_iter().map(|thread| thread.join().unwrap().ok()).collect()
        });
        (results, batches.into_inner().unwrap())
    }

    #[test]
    fn waiting_callers_share_a_batch_if_they_fit_and_get_their_own_results() {
        let (results, batches) = behind_one(&[&[5, 4], &[3000], &[7], &[3001]]);
        assert_eq!(batches, [&[5, 4, 7][..], &[3000], &[3001]]);
        assert_eq!(results, [vec![50, 40], vec![30000], vec![70], vec![30010]].map(Some));
    }

    #[test]
    fn a_panic_fails_its_batch_and_no_later_one() {
        assert_eq!(behind_one(&[&[13], &[2], &[4000]]).0, [None, None, Some(vec![40000])]);
    }
}
