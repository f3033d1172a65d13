//! HTTP and HTTPS servers and proxies on loopback.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

pub const TLS_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tls");

type RequestLog = Arc<Mutex<Vec<String>>>;

pub struct MockServer {
    pub address: SocketAddr,
    request_log: RequestLog,
}

impl MockServer {
    /// `respond` receives the request's target and its index among all requests. The connection
    /// stays open until the client closes it.
    pub fn start_http(respond: impl Fn(&str, usize) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self::start(move |stream, log| serve_request(stream, log, &respond))
    }

    pub fn start_https(response: Vec<u8>) -> Self {
        let certificate = CertificateDer::from_pem_file(format!("{TLS_DIRECTORY}/server.pem"));
        let key = PrivateKeyDer::from_pem_file(format!("{TLS_DIRECTORY}/server-key.pem"));
        let builder = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
        let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config =
            Arc::new(builder.with_single_cert(vec![certificate.unwrap()], key.unwrap()).unwrap());
        Self::start(move |stream, log| {
            let stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
            serve_request(stream, log, |_, _| response.clone())
        })
    }

    /// An HTTP proxy that logs each CONNECT target, and always tunnels to `upstream`.
    pub fn start_connect_proxy(upstream: SocketAddr) -> Self {
        Self::start(move |mut stream, log| {
            let target = read_request_target(&mut stream)?;
            log.lock().unwrap().push(target);
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            relay_bytes(stream, upstream)
        })
    }

    /// A SOCKS5 proxy that logs each IPv4 target, and always tunnels to `upstream`.
    pub fn start_socks_proxy(upstream: SocketAddr) -> Self {
        Self::start(move |mut stream, log| {
            let (mut greeting, mut request) = ([0; 2], [0; 10]);
            stream.read_exact(&mut greeting)?;
            stream.read_exact(&mut vec![0; greeting[1].into()])?;
            stream.write_all(&[5, 0])?;
            stream.read_exact(&mut request)?;
            let [_, _, _, _, host @ .., port_high, port_low] = request;
            let port = u16::from_be_bytes([port_high, port_low]);
            log.lock().unwrap().push(format!("{}:{port}", Ipv4Addr::from(host)));
            stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
            relay_bytes(stream, upstream)
        })
    }

    fn start(
        handle_connection: impl Fn(TcpStream, &RequestLog) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), request_log: Arc::default() };
        let (log, handle_connection) = (server.request_log.clone(), Arc::new(handle_connection));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (log, handle_connection) = (log.clone(), handle_connection.clone());
                thread::spawn(move || handle_connection(stream, &log));
            }
        });
        server
    }

    pub fn get_requests(&self) -> Vec<String> {
        self.request_log.lock().unwrap().clone()
    }
}

/// `head` is the status, optionally followed by header lines.
pub fn format_response(head: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {head}\r\nContent-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

fn serve_request(
    mut stream: impl Read + Write,
    log: &RequestLog,
    respond: impl Fn(&str, usize) -> Vec<u8>,
) -> io::Result<()> {
    let target = read_request_target(&mut stream)?;
    let index = log.lock().unwrap().len();
    log.lock().unwrap().push(target.clone());
    stream.write_all(&respond(&target, index))?;
    stream.read_to_end(&mut Vec::new()).map(drop)
}

fn read_request_target(stream: &mut impl Read) -> io::Result<String> {
    let (mut head, mut byte) = (Vec::new(), [0]);
    while !head.ends_with(b"\r\n\r\n") {
        stream.read_exact(&mut byte)?;
        head.extend(byte);
    }
    Ok(String::from_utf8_lossy(&head).split(' ').nth(1).unwrap().into())
}

fn relay_bytes(mut client: TcpStream, upstream: SocketAddr) -> io::Result<()> {
    let mut server = TcpStream::connect(upstream)?;
    let (mut server_reader, mut client_writer) = (server.try_clone()?, client.try_clone()?);
    thread::spawn(move || io::copy(&mut server_reader, &mut client_writer));
    io::copy(&mut client, &mut server)?;
    server.shutdown(Shutdown::Both)
}
