//! Selects a proxy from the environment, with curl's precedence.
//!
//! ureq's own selection prefers `ALL_PROXY`, ignores the URL's scheme, and matches neither
//! subdomains nor CIDR ranges in `NO_PROXY`.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use ureq::http::Uri;

pub fn select_proxy(uri: &Uri) -> Result<Option<Proxy>, String> {
    let host = normalize_host(uri.host().unwrap_or_default());
    let (_, no_proxy) = read_env_var("no_proxy").unwrap_or_default();
    if no_proxy.split([',', ' ']).any(|pattern| matches_host(pattern, &host)) {
        return Ok(None);
    }
    let scheme_variable = format!("{}_proxy", uri.scheme_str().unwrap_or("http"));
    let variable = read_env_var(&scheme_variable).or_else(|| read_env_var("all_proxy"));
    // The message omits the value, which may contain a password.
    let parse_proxy = |(name, value): (String, String)| {
        Proxy::new(&value).map_err(|_| format!("{name} is not a valid proxy URL"))
    };
    variable.map(parse_proxy).transpose()
}

/// Returns the name and value of the lowercase variable, or else of the uppercase one. An empty
/// value counts as unset.
fn read_env_var(lowercase_name: &str) -> Option<(String, String)> {
    [lowercase_name.to_owned(), lowercase_name.to_uppercase()].into_iter().find_map(|name| {
        let value = std::env::var(&name).ok()?.trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}

fn normalize_host(host: &str) -> String {
    host.trim_matches(['[', ']', '.']).to_lowercase()
}

/// `pattern` is `*`, an IP address, a CIDR range, or a domain, which includes its subdomains.
fn matches_host(pattern: &str, host: &str) -> bool {
    if pattern == "*" {
        return true;
    }
    let pattern = normalize_host(pattern.trim_start_matches("*."));
    match host.parse::<IpAddr>() {
        Ok(address) => {
            pattern.parse() == Ok(address)
                || pattern.parse::<IpNet>().is_ok_and(|range| range.contains(&address))
        }
        Err(_) => host
            .strip_suffix(&pattern)
            .is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.')),
    }
}

#[cfg(test)]
mod tests {
    use super::matches_host;

    #[test]
    fn no_proxy_patterns_match_subdomains_and_ranges() {
        for (pattern, host, expected) in [
            ("example.test", "example.test", true),
            ("Example.test", "data.example.test", true),
            (".example.test", "example.test", true),
            ("*.example.test", "data.example.test", true),
            ("example.test", "badexample.test", false),
            ("", "example.test", false),
            ("192.0.2.0/24", "192.0.2.7", true),
            ("2.7", "192.0.2.7", false),
            ("[::1]", "::1", true),
        ] {
            assert_eq!(matches_host(pattern, host), expected, "{pattern} {host}");
        }
    }
}
