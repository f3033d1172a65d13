//! HTTP GET with redirects, timeouts and retries, through the proxy that the environment names.

mod proxy;
mod retry;
mod tls;

use std::io::Read;
use std::time::Duration;

use indicatif::ProgressBar;
use oxiri::IriRef;
use ureq::http::{Response, Uri, header};
use ureq::{Agent, Body};

use self::retry::RequestError;
use crate::terminal;

const MAX_REDIRECTS: usize = 10;

/// Returns at most `max_bytes` of the body, and advances `progress_bar` by the bytes received.
/// `timeout` limits connecting and each read, so a slow download that keeps advancing completes.
pub fn download_bytes(
    url: &str,
    max_bytes: u64,
    timeout: Duration,
    progress_bar: &ProgressBar,
) -> Result<Vec<u8>, String> {
    let start_position = progress_bar.position();
    let download_once = || {
        progress_bar.set_position(start_position);
        let (body, mut bytes) = (follow_redirects(url, timeout)?.into_reader(), Vec::new());
        let mut reader = progress_bar.wrap_read(body).take(max_bytes);
        reader.read_to_end(&mut bytes).map_err(ureq::Error::from)?;
        Ok(bytes)
    };
    retry::retry_with_backoff(download_once, |cause, delay| {
        let message = format!("{cause}. Retrying in {:.0} s", delay.as_secs_f64());
        progress_bar.suspend(|| terminal::write_stderr(&message));
    })
}

/// Requests `url` and selects a proxy for each redirect. ureq would reuse the first URL's proxy,
/// regardless of the redirect's scheme and host.
fn follow_redirects(url: &str, timeout: Duration) -> Result<Body, RequestError> {
    let mut url = IriRef::parse_unchecked(url.to_owned());
    for _ in 0..=MAX_REDIRECTS {
        let response = send_request(url.as_str(), timeout)?;
        let location =
            response.headers().get(header::LOCATION).and_then(|value| value.to_str().ok());
        match location {
            _ if response.status().is_success() => return Ok(response.into_body()),
            Some(location) if response.status().is_redirection() => {
                url = url.resolve_unchecked(&IriRef::parse_unchecked(location));
            }
            _ => return Err(RequestError::from_response(&response)),
        }
    }
    Err(ureq::Error::TooManyRedirects.into())
}

fn send_request(url: &str, timeout: Duration) -> Result<Response<Body>, RequestError> {
    let uri: Uri = url.parse().map_err(|_| ureq::Error::BadUri(url.into()))?;
    let proxy = proxy::select_proxy(&uri).map_err(RequestError::new_permanent)?;
    let proxy_address = proxy.as_ref().map(|proxy| format!("{}:{}", proxy.host(), proxy.port()));
    let config = Agent::config_builder()
        .proxy(proxy)
        .tls_config(tls::CONFIG.clone())
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout));
    config.build().new_agent().get(uri).call().map_err(|error| {
        let mut error = RequestError::from(error);
        error.message.extend(proxy_address.map(|address| format!(", through proxy {address}")));
        error
    })
}
