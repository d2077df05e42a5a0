//! The training loop, which both models share.

use std::fmt::Debug;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use bytemuck::cast_slice;
use fastrand::Rng;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use relata::{Config, Model};
use relata_export::parts::{Tensors, tensor_bytes};
use relata_export::{Checkpoint, export};
use sha2::{Digest, Sha256};

use crate::data::Data;
use crate::folder::{Folder, MODEL, WEIGHTS};
use crate::options::{Common, Recipe};
use crate::parameters::{Parameters, Update};
use crate::pass::Pass;
use crate::schedule::{Progress, Verdict};
use crate::task::Task;
use crate::tell;
use crate::weights::write_file;

const LONGEST_GRADIENT: f32 = 2.0;
const NEAR_ZERO: f64 = 0.05;
/// The state is saved as often as costs a fiftieth of the time, and after each epoch.
const WORK_PER_SAVE: u32 = 50;
const LEAST_WAIT: Duration = Duration::from_secs(1);

static IS_TRAINING: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// For a signal handler. A run saves its state after the step that it is in, and stops. Before the
/// first step, or when called again, this ends the process.
pub fn interrupt() {
    if IS_INTERRUPTED.swap(true, Ordering::Relaxed) || !IS_TRAINING.load(Ordering::Relaxed) {
        std::process::exit(130);
    }
}

pub fn train<Options: Debug + Sync, T: Task>(
    common: &Common,
    options: &Options,
    start: impl FnOnce(&Options, &Recipe, Data, &mut Rng) -> Result<(T, Tensors)> + Send,
) -> Result<()> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(common.machine.threads.unwrap_or(0));
    threads.build()?.install(|| {
        let (ops, mut rng) = (common.ops()?, Rng::with_seed(common.recipe.seed));
        let data = Data::read(&common.data, &mut rng)?;
        let mut hash = Sha256::new();
        hash.update(format!("{:?}", (&common.data, &common.recipe, options)));
        for example in data.examples().chain(data.dev.iter().flatten()) {
            hash.update(format!("{example:?}"));
        }
        let (task, mut tensors) = start(options, &common.recipe, data, &mut rng)?;
        for values in tensors.values().flat_map(|tensor| tensor.as_slice()) {
            hash.update(cast_slice(values));
        }
        let folder = Folder::open(&common.output, hex::encode(hash.finalize()), common.overwrite)?;
        let epochs = common.recipe.epochs.map_or(task.plan().epochs, NonZeroUsize::get);
        let patience = common.recipe.patience.map_or((epochs / 3).max(5), NonZeroUsize::get);
        let run = Run { common, task, folder };
        if let Some(progress) = run.folder.finished() {
            tell(&format!("{} already holds this run, finished", common.output.display()));
            return run.conclude(progress);
        }
        let progress = match run.folder.saved()? {
            Some((state, progress @ Progress { epoch, step, .. })) => {
                tell(&format!("resuming at step {} of epoch {}", step + 1, epoch + 1));
                tensors.extend(state);
                progress
            }
            None => {
                // The exporter checks every tensor, and whatever else would fail after an epoch.
                run.open_candidate(&tensors)?;
                Progress::new(epochs, patience)
            }
        };
        let parameters = Parameters::new(ops, tensors, |name| run.task.rate(name));
        run.go(parameters, progress)
    })
}

struct Run<'a, T> {
    common: &'a Common,
    task: T,
    folder: Folder,
}

impl<T: Task> Run<'_, T> {
    fn go(self, mut parameters: Parameters, mut progress: Progress) -> Result<()> {
        IS_TRAINING.store(true, Ordering::Relaxed);
        let mut next_save = Instant::now() + LEAST_WAIT;
        while !progress.is_done() {
            self.train_epoch(&mut parameters, &mut progress, &mut next_save)?;
            self.finish_epoch(&parameters, &mut progress)?;
        }
        self.conclude(progress)
    }

    fn conclude(self, progress: Progress) -> Result<()> {
        let (kept, path) = (progress.kept, self.folder.path.join(MODEL));
        self.export(&self.folder.path)?;
        let score =
            progress.verdicts.get(kept - 1).map_or(String::new(), |verdict| self.told(verdict));
        tell(&format!("wrote {}, from epoch {kept}{score}", path.display()));
        self.folder.finish(progress)
    }

    fn train_epoch(
        &self,
        parameters: &mut Parameters,
        progress: &mut Progress,
        next_save: &mut Instant,
    ) -> Result<()> {
        let (began, before) = (Instant::now(), progress.seconds);
        let mut seeds = Rng::with_seed(self.common.recipe.seed);
        let mut rng =
            std::iter::repeat_with(|| seeds.fork()).nth(progress.epoch).expect("it is endless");
        let batches = self.task.batches(&mut rng)?;
        if batches.is_empty() {
            bail!("there is nothing left to train on");
        }
        let bar = progress_bar(progress, batches.len());
        let noises = std::iter::repeat_with(|| rng.fork());
        for (batch, noise) in batches.iter().zip(noises).skip(progress.step) {
            let pass = Pass::new(parameters, Some(noise));
            let loss = self.task.loss(&pass, batch);
            progress.loss += f64::from(loss.value) / batches.len() as f64;
            let gradients = pass.backward(loss);
            progress.updates += 1;
            let update = Update {
                number: progress.updates,
                pace: progress.pace(batches.len()),
                weight_decay: self.task.plan().weight_decay,
                longest_gradient: LONGEST_GRADIENT,
            };
            parameters.update(gradients, update)?;
            (progress.step, progress.seconds) =
                (progress.step + 1, before + began.elapsed().as_secs_f64());
            bar.inc(1);
            let (is_interrupted, now) = (IS_INTERRUPTED.load(Ordering::Relaxed), Instant::now());
            if is_interrupted || now >= *next_save {
                self.folder.save(&parameters.state(), progress)?;
                *next_save = now + LEAST_WAIT.max(now.elapsed() * WORK_PER_SAVE);
            }
            if is_interrupted {
                bail!(
                    "stopped after step {} of epoch {}; the same command goes on from there",
                    progress.step,
                    progress.epoch + 1
                );
            }
        }
        Ok(())
    }

    fn finish_epoch(&self, parameters: &Parameters, progress: &mut Progress) -> Result<()> {
        let (loss, seconds) = (progress.loss, progress.seconds);
        let verdict = self.task.judge(&self.open_candidate(&parameters.values())?)?;
        if progress.finish_epoch(verdict) {
            std::fs::rename(self.folder.candidate().join(WEIGHTS), self.folder.path.join(WEIGHTS))?;
            self.task.describe(&self.folder.path, verdict.map(|verdict| verdict.threshold))?;
        }
        self.folder.save(&parameters.state(), progress)?;
        let score = verdict.map_or(String::new(), |verdict| self.told(&verdict));
        tell(&format!(
            "epoch {}/{}: {seconds:.0} s, loss {loss:.4}{score}",
            progress.epoch, progress.epochs
        ));
        let is_due = progress.is_done() || progress.epoch == (progress.epochs / 3).max(3);
        if is_due && progress.best().is_some_and(|(_, best)| best.score < NEAR_ZERO) {
            self.warn_of_zero(progress);
        }
        Ok(())
    }

    fn warn_of_zero(&self, progress: &Progress) {
        const FEW_UPDATES: usize = 200;
        let Recipe { learning_rate, encoder_rate, .. } = self.common.recipe;
        let cause = match &self.task.plan().weakness {
            _ if learning_rate.or(encoder_rate).is_some() => {
                "the learning rate that you set".to_owned()
            }
            Some(weakness) => weakness.clone(),
            None if progress.updates < FEW_UPDATES => {
                format!("only {} steps so far: raise --epochs", progress.updates)
            }
            None => {
                "labels that do not follow from their texts, or dev data of another kind".to_owned()
            }
        };
        tell(&format!(
            "warning: the dev {} stays near zero. The likely cause: {cause}",
            self.task.plan().metric
        ));
    }

    /// Dev scores come from the model file and the runtime, so they are what users will get.
    fn open_candidate(&self, tensors: &Tensors) -> Result<Model> {
        let folder = self.folder.candidate();
        write_file(&folder.join(WEIGHTS), tensor_bytes(tensors, None)?)?;
        self.task.describe(&folder, None)?;
        self.export(&folder)?;
        let mut config = Config::default();
        config.threads(rayon::current_num_threads());
        relata_setup::with_runtime(|| Model::open(folder.join(MODEL), &config), tell)
    }

    fn export(&self, folder: &Path) -> Result<()> {
        let (mut checkpoint, plan) = (Checkpoint::folder(folder), self.task.plan());
        checkpoint.gazetteer.clone_from(&plan.gazetteer);
        export(
            &checkpoint,
            self.common.recipe.precision.unwrap_or(plan.precision),
            &folder.join(MODEL),
        )?;
        Ok(())
    }

    fn told(&self, Verdict { score, threshold, .. }: &Verdict) -> String {
        format!(", dev {} {score:.4}, threshold {threshold:.2}", self.task.plan().metric)
    }
}

/// It shows only on a terminal.
fn progress_bar(progress: &Progress, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("epoch {prefix} {wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(steps as u64)
        .with_style(style.expect("the template is valid"))
        .with_prefix(format!("{}/{}", progress.epoch + 1, progress.epochs))
        .with_position(progress.step as u64)
        .with_finish(ProgressFinish::AndClear)
}
