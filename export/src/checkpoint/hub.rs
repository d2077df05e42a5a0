//! Fetches a small file of a model on the Hugging Face hub.

use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

const TIMEOUT: Duration = Duration::from_secs(60);

pub fn hub_text(model: &str, file: &str) -> Result<String, String> {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    let url = format!("{}/{model}/resolve/main/{file}", hub.trim_end_matches('/'));
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    let config =
        ureq::Agent::config_builder().tls_config(tls.build()).timeout_global(Some(TIMEOUT));
    (config.build().new_agent().get(&url).call())
        .and_then(|mut response| response.body_mut().read_to_string())
        .map_err(|error| format!("{url} could not be fetched: {error}"))
}
