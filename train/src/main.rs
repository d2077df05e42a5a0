//! The `relata-train` command.

use std::process::ExitCode;

use clap::Parser;
use relata_train::Command;

/// A step makes and drops hundreds of large matrices, which the system's allocator would map and
/// unmap one by one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let command = Command::parse();
    match ctrlc::set_handler(relata_train::interrupt)
        .map_err(Into::into)
        .and_then(|()| command.run())
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            relata_train::tell(&format!("relata-train: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
