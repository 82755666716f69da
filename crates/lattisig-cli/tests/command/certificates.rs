//! `cert` and `request`. `cargo xtask openssl` and `cargo xtask tls` give their files to OpenSSL and rustls.

use std::net::{IpAddr, Ipv6Addr};

use lattisig::{AnySignature, KeyFile};
use x509_cert::Certificate;
use x509_cert::der::asn1::{BitString, Ia5String};
use x509_cert::der::{Decode, DecodePem, Encode};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, KeyUsage, KeyUsages, SubjectAltName};
use x509_cert::request::{CertReq, ExtensionReq};

use crate::folder::Folder;

const HOSTS: &str = "--host WWW.Example.com. 192.0.2.7 --host ::1";

fn hosts() -> SubjectAltName {
    let [v4, v6] = [IpAddr::from([192, 0, 2, 7]), Ipv6Addr::LOCALHOST.into()].map(GeneralName::from);
    SubjectAltName(vec![GeneralName::DnsName(Ia5String::new("www.example.com").unwrap()), v4, v6])
}

fn assert_signed(folder: &Folder, signed: &impl Encode, signature: &BitString) {
    let (key, signature) =
        (KeyFile::parse(&folder.read("key")).unwrap(), AnySignature::from_bytes(signature.raw_bytes()));
    key.verifying_key().unwrap().verify_with_context(&signed.to_der().unwrap(), b"", &signature).unwrap();
}

#[test]
fn a_certificate_is_for_its_hosts_and_days_and_is_no_authority() {
    let folder = Folder::new();
    for algorithm in [
        "ml-dsa-87",
        #[cfg(feature = "composite")]
        "mldsa65-ed25519-sha512",
    ] {
        folder.ok(&format!("keygen --alg {algorithm} --force --out key"));
        let mut serials = Vec::new();
        // The second ends after 2049, where dates have another form.
        for days in [1, 65535] {
            folder.ok(&format!("cert --key key {HOSTS} --days {days} --force --out cert"));
            let certificate = Certificate::from_pem(folder.read("cert")).unwrap();
            let signed = certificate.tbs_certificate();
            assert_signed(&folder, signed, certificate.signature());
            assert_eq!(folder.ok("pubkey --key cert --out -"), folder.ok("pubkey --key key --out -"));
            assert_eq!([signed.issuer(), signed.subject()].map(ToString::to_string), ["CN=www.example.com"; 2]);
            assert_eq!(signed.get_extension(), Ok(Some((false, hosts()))));
            assert!(!signed.get_extension::<BasicConstraints>().unwrap().unwrap().1.ca);
            assert_eq!(signed.get_extension(), Ok(Some((true, KeyUsage(KeyUsages::DigitalSignature.into())))));
            let [start, end] =
                [signed.validity().not_before, signed.validity().not_after].map(|it| it.to_system_time());
            assert_eq!(end.duration_since(start).unwrap().as_secs(), days * 86_400);
            serials.push(signed.serial_number().clone());
        }
        assert_ne!(serials[0], serials[1]);
    }
}

#[test]
fn a_request_names_its_hosts() {
    let folder = Folder::new();
    let request = CertReq::from_pem(folder.ok(&format!("request --key key {HOSTS} --out -"))).unwrap();
    assert_signed(&folder, &request.info, &request.signature);
    assert_eq!(request.info.public_key.to_der().unwrap(), folder.ok("pubkey --key key --to der --out -"));
    let asked: ExtensionReq = request.info.attributes.get(0).unwrap().values.get(0).unwrap().decode_as().unwrap();
    assert_eq!(SubjectAltName::from_der(asked.0[0].extn_value.as_bytes()), Ok(hosts()));
}

#[test]
fn a_host_too_long_for_a_common_name_is_not_cut() {
    let folder = Folder::new();
    let subject = |hosts: &str| {
        let certificate = Certificate::from_pem(folder.ok(&format!("cert --key key --days 1 --out - --host {hosts}")));
        certificate.unwrap().tbs_certificate().subject().to_string()
    };
    let longest = format!("{}.com", "a".repeat(60));
    assert_eq!(subject(&longest), format!("CN={longest}"));
    assert_eq!(subject(&format!("a{longest} ::1")), "CN=::1");
    assert_eq!(subject(&format!("a{longest}")), "CN=see the alternative names");
}

#[test]
fn a_bad_host_key_or_number_of_days_writes_nothing() {
    let folder = Folder::new();
    folder.ok("keygen --alg ml-dsa-65-ipd --out draft");
    folder.write_key_for_prehash("hashed");
    let long = format!("{}.com", "a".repeat(64));
    for command in ["cert --days 1", "request"] {
        for host in [
            "",
            ".",
            "a..",
            "a..b",
            "a-.b",
            "a,b",
            "a\nb",
            "*.a.b",
            "https://a.b",
            "a.b:443",
            "[::1]",
            "1.2.3",
            "1.2.3.256",
            "10.0.0.0/8",
            "me@a.b",
            "bücher.example",
            "a+O=b",
            &long,
        ] {
            let line = format!("{command} --key key --out new --host a.b --host={host}");
            folder.fails(2, &line, "neither a DNS name nor an IP address");
        }
        for (rest, cause) in [
            ("--key key --out new", "--host"),
            ("--key key --host a.b --force --out key", "it is also an input"),
            ("--key pub --host a.b --out new", "private key"),
            ("--key draft --host a.b --out new", "needs ML-DSA or a composite, and this key is for ML-DSA-65-ipd"),
            ("--key hashed --host a.b --out new", "HashML-DSA"),
        ] {
            folder.fails(2, &format!("{command} {rest}"), cause);
        }
    }
    for days in ["0", "-1", "65536", "1.5", "99999999999999999999"] {
        folder.fails(2, &format!("cert --key key --host a.b --days {days} --out new"), "from 1 to 65535");
    }
}
