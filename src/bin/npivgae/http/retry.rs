//! Decides which failed requests are retried, and after what delay.

use std::io::ErrorKind;
use std::time::{Duration, SystemTime};

use ureq::http::{Response, header};

/// The attempt limit for a transient HTTP status. With `MAX_BACKOFF`, the delays total about 90 s,
/// which exceeds the window of a per-minute rate limit.
const MAX_STATUS_ATTEMPTS: u32 = 8;
/// The attempt limit for a network error. It is lower because each attempt may take a full timeout.
const MAX_NETWORK_ATTEMPTS: u32 = 4;
const MAX_BACKOFF: Duration = Duration::from_secs(30);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(300);

pub struct RequestError {
    pub message: String,
    max_attempts: u32,
    retry_after: Duration,
}

impl RequestError {
    pub fn new_permanent(message: String) -> Self {
        Self { message, max_attempts: 1, retry_after: Duration::ZERO }
    }

    pub fn from_response<T>(response: &Response<T>) -> Self {
        let value = response.headers().get(header::RETRY_AFTER);
        let retry_after = value.and_then(|value| parse_retry_after(value.to_str().ok()?));
        let status = response.status();
        let message = format!("HTTP status {status}");
        // GitHub also signals a rate limit by 403 with Retry-After.
        let is_transient = is_transient_status(status.as_u16()) || retry_after.is_some();
        match retry_after.unwrap_or_default() {
            _ if !is_transient => Self::new_permanent(message),
            delay if delay > MAX_RETRY_AFTER => {
                Self::new_permanent(format!("{message}, with Retry-After {} s", delay.as_secs()))
            }
            retry_after => Self { message, max_attempts: MAX_STATUS_ATTEMPTS, retry_after },
        }
    }
}

impl From<ureq::Error> for RequestError {
    fn from(error: ureq::Error) -> Self {
        use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof};
        let mut message = error.to_string();
        let max_attempts = match &error {
            ureq::Error::Timeout(_) => {
                message = "no data arrived within --timeout".into();
                MAX_NETWORK_ATTEMPTS
            }
            ureq::Error::Io(error) => match error.kind() {
                BrokenPipe | ConnectionAborted | ConnectionReset | TimedOut | UnexpectedEof => {
                    MAX_NETWORK_ATTEMPTS
                }
                _ => 1,
            },
            // ureq gives the proxy's status only as text: "proxy server responded 503/503".
            ureq::Error::ConnectProxyFailed(reason) => match reason.rsplit_once('/') {
                Some((_, status)) if !status.parse().is_ok_and(is_transient_status) => 1,
                _ => MAX_NETWORK_ATTEMPTS,
            },
            _ => 1,
        };
        if message.contains("UnknownIssuer") {
            message += "; set SSL_CERT_FILE to the PEM file of its certificate authority";
        }
        Self { message, max_attempts, retry_after: Duration::ZERO }
    }
}

fn is_transient_status(status: u16) -> bool {
    matches!(status, 408 | 429 | 500 | 502..=504 | 520..=599)
}

/// `value` is a number of seconds or an HTTP date.
fn parse_retry_after(value: &str) -> Option<Duration> {
    value.parse().map(Duration::from_secs).ok().or_else(|| {
        let time = httpdate::parse_http_date(value).ok()?;
        Some(time.duration_since(SystemTime::now()).unwrap_or_default())
    })
}

/// Calls `request` until it succeeds or the attempt limit for its error is reached. `on_retry`
/// receives the error's message and the delay before the next attempt.
pub fn retry_with_backoff<T>(
    mut request: impl FnMut() -> Result<T, RequestError>,
    on_retry: impl Fn(&str, Duration),
) -> Result<T, String> {
    let (mut attempt, mut backoff) = (1, Duration::from_secs(1));
    loop {
        let RequestError { message, max_attempts, retry_after } = match request() {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        if attempt >= max_attempts {
            let suffix = if attempt > 1 { &format!(", after {attempt} attempts") } else { "" };
            return Err(message + suffix);
        }
        // The jitter is added to Retry-After, so that rate-limited clients do not retry
        // simultaneously.
        let jitter = 0.5 + f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX);
        let delay = retry_after + backoff.mul_f64(jitter);
        on_retry(&message, delay);
        std::thread::sleep(delay);
        (attempt, backoff) = (attempt + 1, MAX_BACKOFF.min(2 * backoff));
    }
}
