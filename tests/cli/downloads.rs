//! Downloads are retried after rate limits and timeouts, and use the environment's proxies and
//! certificates.

use std::fs;
use std::time::{Duration, SystemTime};

use crate::mock_server::{MockServer, TLS_DIRECTORY, format_response};
use crate::sandbox::{Sandbox, expect_error_output, expect_json};
use crate::support;

fn format_graph_response() -> Vec<u8> {
    format_response("200 OK", b"a,b\nb,c\nc,a\n")
}

#[test]
fn a_rate_limit_a_server_error_and_a_stalled_body_are_retried() {
    let complete = format_graph_response();
    let failures = [
        format_response("429 Too Many Requests\r\nRetry-After: 0", b""),
        format_response("503 Service Unavailable", b""),
        complete[..complete.len() - 4].to_vec(),
    ];
    let check_retry = |failure: Vec<u8>| {
        let server = MockServer::start_http(move |_, index| {
            if index == 0 { failure.clone() } else { format_graph_response() }
        });
        let arguments = format!("inspect http://{}/edges.csv --timeout 2", server.address);
        assert_eq!(Sandbox::new().run_json(&arguments)["edges"], 3);
        assert!(server.get_requests().len() >= 2);
    };
    std::thread::scope(|scope| {
        drop(failures.map(|failure| scope.spawn(move || check_retry(failure))))
    });
}

#[test]
fn retry_after_sets_the_delay_in_seconds_or_as_a_date() {
    let sandbox = Sandbox::new();
    let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(7200));
    for (value, expected) in [("3600".into(), "Retry-After 3600 s"), (date, "Retry-After 71")] {
        let response =
            format_response(&format!("429 Too Many Requests\r\nRetry-After: {value}"), b"");
        let server = MockServer::start_http(move |_, _| response.clone());
        let message =
            sandbox.run_expecting_error(&format!("inspect http://{}/edges.csv", server.address));
        assert!(message.contains(expected), "{message}");
        assert_eq!(server.get_requests().len(), 1);
    }
    let server = MockServer::start_http(|_, index| match index {
        0 => format_response("429 Too Many Requests\r\nRetry-After: 2", b""),
        _ => format_graph_response(),
    });
    let output =
        sandbox.create_command(&format!("inspect http://{}/edges.csv", server.address)).output();
    let message = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(
        ["Retrying in 2 s", "Retrying in 3 s"].iter().any(|expected| message.contains(expected)),
        "{message}"
    );
}

#[test]
fn failed_download_keeps_completed_files() {
    let Some(directory) = support::find_shared_path("planetoid") else { return };
    let server = MockServer::start_http(move |target, index| match index {
        3 => format_response("404 Not Found", b""),
        _ => format_response("200 OK", &fs::read(directory.join(&target[1..])).unwrap()),
    });
    let sandbox = Sandbox::new();
    let arguments = format!("inspect cora --cache cache --data-url http://{}", server.address);
    sandbox.run_expecting_error(&arguments);
    assert_eq!(sandbox.list_files("cache"), ["ind.cora.allx", "ind.cora.ally", "ind.cora.graph"]);
    assert_eq!(sandbox.run_json(&arguments)["nodes"], 2708);
    assert_eq!(
        server.get_requests()[4..],
        ["/ind.cora.tx", "/ind.cora.ty", "/ind.cora.test.index"]
    );
}

#[test]
fn ssl_cert_file_is_trusted() {
    let (sandbox, server) = (Sandbox::new(), MockServer::start_https(format_graph_response()));
    let mut command =
        sandbox.create_command(&format!("inspect https://{}/edges.csv", server.address));
    assert!(expect_error_output(&mut command).contains("invalid peer certificate"));
    command.env("SSL_CERT_FILE", format!("{TLS_DIRECTORY}/ca.pem"));
    assert_eq!(expect_json(&mut command)["edges"], 3);
}

#[test]
fn proxy_variables_have_curls_precedence() {
    let (sandbox, server) = (Sandbox::new(), MockServer::start_https(format_graph_response()));
    for (variables, expected_counts) in [
        ("HTTPS_PROXY=CONNECT ALL_PROXY=SOCKS", [1, 0]),
        ("https_proxy=SOCKS HTTPS_PROXY=CONNECT", [0, 1]),
        ("HTTPS_PROXY= ALL_PROXY=SOCKS", [0, 1]),
        ("http_proxy=CONNECT", [0, 0]),
        ("HTTPS_PROXY=CONNECT NO_PROXY=localhost,127.0.0.0/8", [0, 0]),
    ] {
        // Variable names are case-insensitive on Windows.
        if cfg!(windows) && variables.starts_with("https_proxy") {
            continue;
        }
        let proxies = [MockServer::start_connect_proxy, MockServer::start_socks_proxy]
            .map(|start| start(server.address));
        let mut command =
            sandbox.create_command(&format!("inspect https://{}/edges.csv", server.address));
        let assignments = variables
            .replace("CONNECT", &format!("http://{}", proxies[0].address))
            .replace("SOCKS", &format!("socks5://{}", proxies[1].address));
        command.envs(assignments.split(' ').map(|assignment| assignment.split_once('=').unwrap()));
        command.env("SSL_CERT_FILE", format!("{TLS_DIRECTORY}/ca.pem"));
        assert_eq!(expect_json(&mut command)["edges"], 3);
        let expected = expected_counts.map(|count| vec![server.address.to_string(); count]);
        assert_eq!(proxies.map(|proxy| proxy.get_requests()), expected, "{variables}");
    }
}

#[test]
fn each_redirect_uses_the_proxy_of_its_own_scheme() {
    let server = MockServer::start_https(format_graph_response());
    let (proxy, address) = (MockServer::start_connect_proxy(server.address), server.address);
    let redirector = MockServer::start_http(move |_, index| match index {
        0 => format_response("301 Moved Permanently\r\nLocation: ../new/edges.csv?raw=1", b""),
        _ => format_response(&format!("302 Found\r\nLocation: https://{address}/edges.csv"), b""),
    });
    let sandbox = Sandbox::new();
    let mut command =
        sandbox.create_command(&format!("inspect http://{}/old/edges.csv", redirector.address));
    command.env("HTTPS_PROXY", format!("http://{}", proxy.address));
    command.env("SSL_CERT_FILE", format!("{TLS_DIRECTORY}/ca.pem"));
    assert_eq!(expect_json(&mut command)["edges"], 3);
    assert_eq!(redirector.get_requests(), ["/old/edges.csv", "/new/edges.csv?raw=1"]);
    assert_eq!(proxy.get_requests(), [address.to_string()]);
}
