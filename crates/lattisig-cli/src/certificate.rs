//! `lattisig cert` and `lattisig request`: a key's own certificate for TLS, and a request for one.

use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lattisig::pkcs8::LineEnding;
use lattisig::{AnySignature, AnySigningKey};
use rustls_pki_types::ServerName;
use x509_cert::TbsCertificate;
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::{self, Builder, CertificateBuilder};
use x509_cert::der::EncodePem;
use x509_cert::der::asn1::Ia5String;
use x509_cert::der::oid::db::rfc5280::{ID_KP_CLIENT_AUTH, ID_KP_SERVER_AUTH};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages};
use x509_cert::ext::pkix::{SubjectAltName, SubjectKeyIdentifier};
use x509_cert::ext::{Extension, ToExtension};
use x509_cert::name::Name;
use x509_cert::request::RequestBuilder;
use x509_cert::serial_number::SerialNumber;
use x509_cert::spki::{SubjectPublicKeyInfoOwned, SubjectPublicKeyInfoRef};
use x509_cert::time::Validity;

use crate::args::{Cert, Request};
use crate::input::Inputs;
use crate::keys::StoredKeys;
use crate::output::{Kind, Output};
use crate::password::Password;

/// RFC 5280, appendix A.
const MAX_COMMON_NAME_LEN: usize = 64;

pub fn cert(args: &Cert) -> Result<()> {
    write(&args.request, |key, subject, hosts| {
        let mut serial = [0; 16];
        getrandom::fill(&mut serial)?;
        let validity = Validity::from_now(Duration::from_secs(u64::from(args.days) * 24 * 60 * 60))?;
        let public = SubjectPublicKeyInfoOwned::from_key(key.verifying_key())?;
        let mut draft = CertificateBuilder::new(SelfSigned(subject), SerialNumber::new(&serial)?, validity, public)?;
        draft.add_extension(hosts)?;
        Ok(draft.build::<_, AnySignature>(key)?)
    })
}

pub fn request(args: &Request) -> Result<()> {
    write(args, |key, subject, hosts| {
        let mut draft = RequestBuilder::new(subject)?;
        draft.add_extension(hosts)?;
        Ok(draft.build::<_, AnySignature>(key)?)
    })
}

fn write<T: EncodePem>(
    args: &Request,
    build: impl FnOnce(&AnySigningKey, Name, &SubjectAltName) -> Result<T>,
) -> Result<()> {
    let mut inputs = Inputs::default();
    let password = Password::read(args.reading.password(), &mut inputs)?;
    let stored = StoredKeys::read(args.key.source(), &args.reading, &mut inputs)?;
    let output = Output::plan(&args.out, Kind::Public, inputs)?;

    let unlocked = stored.unlock(stored.one()?, password.as_ref())?;
    // The builders' errors would hide why a restricted key does not sign.
    let key = unlocked.signing_key().and_then(|key| key.hasher().map(|_| key)).context(stored.name)?;
    let algorithm = key.algorithm();
    ensure!(algorithm.oid().is_some(), "a certificate needs ML-DSA or a composite, and this key is for {algorithm}");

    // Clients read only the alternative names, but an issuer's name may not be empty.
    let common_name = args.hosts.iter().map(ServerName::to_str).find(|host| host.len() <= MAX_COMMON_NAME_LEN);
    let subject = format!("CN={}", common_name.as_deref().unwrap_or("see the alternative names")).parse()?;
    let names = args.hosts.iter().map(|host| match host {
        ServerName::IpAddress(address) => Ok(IpAddr::from(*address).into()),
        name => Ia5String::new(&*name.to_str()).map(GeneralName::DnsName),
    });
    let built = build(key, subject, &SubjectAltName(names.collect::<Result<_, _>>()?))?;
    output.write(built.to_pem(LineEnding::LF)?.as_bytes())
}

/// For either end of TLS, and no authority.
struct SelfSigned(Name);

impl BuilderProfile for SelfSigned {
    fn get_issuer(&self, subject: &Name) -> Name {
        subject.clone()
    }

    fn get_subject(&self) -> Name {
        self.0.clone()
    }

    fn build_extensions(
        &self,
        key: SubjectPublicKeyInfoRef<'_>,
        _: SubjectPublicKeyInfoRef<'_>,
        _: &TbsCertificate,
    ) -> builder::Result<Vec<Extension>> {
        Ok(vec![
            BasicConstraints { ca: false, path_len_constraint: None }.to_extension(&self.0, &[])?,
            KeyUsage(KeyUsages::DigitalSignature.into()).to_extension(&self.0, &[])?,
            ExtendedKeyUsage(vec![ID_KP_SERVER_AUTH, ID_KP_CLIENT_AUTH]).to_extension(&self.0, &[])?,
            SubjectKeyIdentifier::try_from(key)?.to_extension(&self.0, &[])?,
        ])
    }
}
