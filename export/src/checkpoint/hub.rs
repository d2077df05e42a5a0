//! Fetches the files of a model on the Hugging Face hub, and keeps them.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use ureq::tls::{RootCerts, TlsConfig};

use crate::{Error, Result};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(300);

/// The file in `$HF_HOME/relata`, fetched if it is not there yet. None if the hub has no such file.
pub fn hub_file(model: &str, file: &str) -> Result<Option<PathBuf>> {
    let is_name = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    if !model.splitn(2, '/').all(is_name) {
        return Err(Error(format!("{model} is neither a folder nor the name of a hub model")));
    }
    let home = env::var_os("HF_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(dirs::cache_dir()?.join("huggingface")));
    let home = home.ok_or_else(|| Error("you have no cache folder; set HF_HOME".to_owned()))?;
    let folder = home.join("relata").join(model);
    let path = folder.join(file);
    // Remembering what is not there lets a second run do without the network.
    let absent = path.with_added_extension("absent");
    if path.is_file() || absent.is_file() {
        return Ok(path.is_file().then_some(path));
    }
    let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    let url = format!("{}/{model}/resolve/main/{file}", hub.trim_end_matches('/'));
    match download(&url, &folder, &path) {
        Ok(()) => Ok(Some(path)),
        Err(ureq::Error::StatusCode(404)) if folder.is_dir() => {
            fs::write(&absent, "").map(|()| None).map_err(|error| Error::at(&absent, error))
        }
        Err(ureq::Error::StatusCode(404)) => Ok(None),
        Err(error) => Err(Error(format!("{url} could not be fetched: {error}"))),
    }
}

fn download(url: &str, folder: &Path, path: &Path) -> Result<(), ureq::Error> {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let config = (ureq::Agent::config_builder().tls_config(tls.build()))
        .timeout_connect(Some(ANSWER_TIMEOUT))
        .timeout_recv_response(Some(ANSWER_TIMEOUT));
    let mut request = config.build().new_agent().get(url);
    if let Ok(token) = env::var("HF_TOKEN") {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    let mut body = request.call()?.into_body().into_reader();
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut body, &mut draft)?;
    draft.persist(path).map_err(io::Error::from)?;
    Ok(())
}
