//! The worker threads, which every model with the same thread count shares.

use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{ErrorKind, Result};

const MAX_THREADS: usize = 1024;

#[derive(Clone, Copy)]
pub(crate) struct Workers {
    threads: usize,
}

impl Workers {
    /// 0 means the CPUs that the process may use, after affinity and container quotas.
    pub fn new(threads: usize) -> Result<Self> {
        match threads {
            0 => Ok(Self { threads: std::thread::available_parallelism().map_or(1, NonZero::get) }),
            1..=MAX_THREADS => Ok(Self { threads }),
            _ => Err(ErrorKind::Argument.error(format_args!(
                "{threads} threads were asked for; the most is {MAX_THREADS}"
            ))),
        }
    }

    pub fn threads(self) -> usize {
        self.threads
    }

    /// Runs `work` on every job and keeps their order. A lone job runs on the calling thread, so a
    /// short text neither waits behind a long one nor pays for waking a worker.
    pub fn map<J: Send, T: Send>(
        self,
        jobs: Vec<J>,
        work: impl Fn(J) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        if jobs.len() <= 1 {
            return jobs.into_iter().map(work).collect();
        }
        self.pool()?.install(|| jobs.into_par_iter().with_max_len(1).map(&work).collect())
    }

    /// Like [`map`](Self::map), for work of some microseconds an item.
    pub fn map_light<I: Sync, T: Send>(
        self,
        items: &[I],
        work: impl Fn(&I) -> T + Sync,
    ) -> Result<Vec<T>> {
        const ITEMS_PER_JOB: usize = 32;
        self.map_each(items.chunks(ITEMS_PER_JOB).collect(), work)
    }

    /// Like [`map`](Self::map), for work of some nanoseconds a byte of text.
    pub fn map_texts<I: Send, T: Send>(
        self,
        items: impl IntoIterator<Item = I>,
        bytes: impl Fn(&I) -> usize,
        work: impl Fn(I) -> T + Sync,
    ) -> Result<Vec<T>> {
        const BYTES_PER_JOB: usize = 8 << 10;
        self.map_each(rounds(items, BYTES_PER_JOB, bytes).collect(), work)
    }

    /// Runs `work` on every item of every job, and keeps their order.
    fn map_each<J: IntoIterator + Send, T: Send>(
        self,
        jobs: Vec<J>,
        work: impl Fn(J::Item) -> T + Sync,
    ) -> Result<Vec<T>> {
        let done = self.map(jobs, |items| Ok(items.into_iter().map(&work).collect::<Vec<_>>()))?;
        Ok(done.into_iter().flatten().collect())
    }

    /// Takes each of `rounds` through `run` and then `finish`, in order. While one round runs, the
    /// next is made and the one before is finished, so neither the workers nor a device wait for
    /// those. A round that `size_hint` shows to be the only one stays on the calling thread.
    pub fn pipeline<A: Send, B: Send>(
        self,
        mut rounds: impl Iterator<Item = Result<A>> + Send,
        run: impl Fn(A) -> Result<B> + Sync,
        mut finish: impl FnMut(B) + Send,
    ) -> Result<()> {
        let (mut made, mut ran) = (rounds.next().transpose()?, None);
        while let Some(round) = made {
            if ran.is_none() && rounds.size_hint().1 == Some(0) {
                return run(round).map(finish);
            }
            let beside = || (ran.map(&mut finish), rounds.next()).1;
            let (next, done) = self.pool()?.join(beside, || run(round));
            (ran, made) = (Some(done?), next.transpose()?);
        }
        ran.into_iter().for_each(finish);
        Ok(())
    }

    fn pool(self) -> Result<Arc<ThreadPool>> {
        // Keyed by process too: the child of a fork inherits the pools but not their threads.
        static POOLS: Mutex<Vec<(u32, usize, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
        let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
        let process = std::process::id();
        if let Some((.., pool)) = pools.iter().find(|p| (p.0, p.1) == (process, self.threads)) {
            return Ok(pool.clone());
        }
        let pool = ThreadPoolBuilder::new()
            .num_threads(self.threads)
            .thread_name(|number| format!("relata-{number}"))
            .build()
            .map(Arc::new)
            .map_err(|error| ErrorKind::Internal.error(error).about("cannot start the workers"))?;
        pools.push((process, self.threads, pool.clone()));
        Ok(pool)
    }
}

/// Cuts `items` into rounds, each ending with the item that brings its cost to `enough`.
pub(crate) fn rounds<T>(
    items: impl IntoIterator<Item = T>,
    enough: usize,
    cost: impl Fn(&T) -> usize,
) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter();
    std::iter::from_fn(move || {
        let (mut round, mut spent) = (Vec::new(), 0);
        while spent < enough
            && let Some(item) = items.next()
        {
            spent += cost(&item);
            round.push(item);
        }
        (!round.is_empty()).then_some(round)
    })
}

/// For loading a model. glibc keeps what a thread frees for that thread, so each of a server's
/// threads that ever opened a model would hold some 50 MB. A thread that ends hands it to the next.
pub(crate) fn on_own_thread<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    beside_own_thread(work, || Ok(())).map(|(done, ())| done)
}

/// Does `there` on a new thread, and meanwhile `here`.
pub(crate) fn beside_own_thread<A: Send, B>(
    there: impl FnOnce() -> Result<A> + Send,
    here: impl FnOnce() -> Result<B>,
) -> Result<(A, B)> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, there);
        let thread = thread
            .map_err(|error| ErrorKind::Internal.error(error).about("cannot start a thread"))?;
        let here = here();
        Ok((thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, here?))
    })
}
