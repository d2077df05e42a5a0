//! Opens the parts of a model file on one device.

use super::format::{self, Stage, Target};
use super::{ModelFile, damaged};
use crate::runtime::{Residents, Runtime, Session};
use crate::text::Tokenizer;
use crate::{Device, ErrorKind, Result};

#[derive(Clone, Copy)]
pub(crate) struct Loader<'a> {
    pub file: &'a ModelFile<'a>,
    pub(super) runtime: &'static Runtime,
    pub device: Device,
}

impl Loader<'_> {
    pub fn stage(&self, stage: Stage, residents: Residents) -> Result<Session> {
        let target = if self.device == Device::Cpu { Target::Cpu } else { Target::Gpu };
        self.session(&stage.entry(target), self.device, residents)
    }

    pub fn session(&self, entry: &str, device: Device, residents: Residents) -> Result<Session> {
        let parts = [self.file.entry(entry)?, self.file.entry(format::WEIGHTS)?];
        let session =
            Session::open(self.runtime, device, parts, self.file.manifest.precision, residents);
        session.map_err(|error| match error.kind() {
            ErrorKind::Model => damaged(error.about(entry)),
            _ => error,
        })
    }

    pub fn tokenizer(&self) -> Result<Tokenizer> {
        Tokenizer::from_json(self.file.entry(format::TOKENIZER)?)
            .map_err(|cause| damaged(format_args!("{}: {cause}", format::TOKENIZER)))
    }
}
