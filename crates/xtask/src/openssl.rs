//! `cargo xtask openssl`: the `lattisig` command and a real OpenSSL, each taking what the other writes.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::toolchain;

/// Names the program, if it is not the `openssl` on the path.
const OPENSSL: &str = "LATTISIG_OPENSSL";
/// The first with ML-DSA.
const OLDEST_VERSION: [u32; 2] = [3, 5];

/// With the bytes of a signature, and of the shortest digest that keeps the set's strength.
const SETS: [(&str, usize, usize); 3] = [("ML-DSA-44", 2420, 32), ("ML-DSA-65", 3309, 48), ("ML-DSA-87", 4627, 64)];
/// In the order of their identifiers, with OpenSSL's options.
const HASHES: [(&str, &str); 12] = [
    ("sha256", ""),
    ("sha384", ""),
    ("sha512", ""),
    ("sha224", ""),
    ("sha512-224", ""),
    ("sha512-256", ""),
    ("sha3-224", ""),
    ("sha3-256", ""),
    ("sha3-384", ""),
    ("sha3-512", ""),
    ("shake128", "-xoflen 32"),
    ("shake256", "-xoflen 64"),
];
const ENCODINGS: [&str; 2] = ["PEM", "DER"];
/// Our name, and OpenSSL's.
const FORMS: [(&str, &str); 6] = [
    ("seed", "seed-only"),
    ("expanded", "priv-only"),
    ("both", "seed-priv"),
    ("bare-seed", "bare-seed"),
    ("bare-expanded", "bare-priv"),
    ("oqskeypair", "oqskeypair"),
];
/// Our name, and OpenSSL's options.
const PASSWORD_HASHES: [(&str, &str); 2] = [("pbkdf2", "-v2 aes-256-cbc"), ("scrypt", "-scrypt")];

#[derive(clap::Args)]
pub struct Args {}

pub fn run(sh: &Shell, _: &Args) -> Result<()> {
    let openssl = find_openssl(sh)?;
    // With the profile and features of `cargo test --workspace`, so that the two share one build.
    let build = cmd!(sh, "cargo build --workspace --profile test --bin lattisig --example certificate");
    let programs = toolchain::executables(build)?;
    let built = |name| programs.iter().find(|path| path.file_stem() == Some(name)).context("Cargo built too little");
    let both = Both { sh, openssl, lattisig: built("lattisig".as_ref())?.clone() };

    let scratch = sh.create_temp_dir()?;
    let _scratch = sh.push_dir(scratch.path());
    sh.write_file("message", "lattisig\n".repeat(20_000))?;
    sh.write_file("password", "zwölf Boxkämpfer\n")?;
    for (set, signature_len, shortest_digest) in SETS {
        both.theirs(&format!("genpkey -algorithm {set} -out key"))?;
        both.exchange(signature_len).with_context(|| format!("{set}, with a key from OpenSSL"))?;
        both.ours(&format!("keygen --alg {set} --force --out key"))?;
        both.exchange(signature_len).with_context(|| format!("{set}, with a key from lattisig"))?;
        both.prehashes(shortest_digest).with_context(|| format!("HashML-DSA with {set}"))?;
        both.certificate_and_request().with_context(|| format!("{set}, with `cert` and `request`"))?;
        println!("{set}: keys in every form, passwords, contexts, HashML-DSA, mu and certificates pass both ways");
    }
    both.odd_password_files()?;

    sh.write_file("certificate", output(sh.cmd(built("certificate".as_ref())?))?)?;
    both.check_certificate("certificate")?;
    println!("OpenSSL verifies the certificate that x509-cert builds with our key");
    Ok(())
}

pub fn find_openssl(sh: &Shell) -> Result<PathBuf> {
    let advice = || format!("set {OPENSSL} to the absolute path of OpenSSL 3.5 or later");
    let program = PathBuf::from(env::var_os(OPENSSL).unwrap_or("openssl".into()));
    let version = cmd!(sh, "{program} version").quiet().read().with_context(advice)?;
    let numbers = version.strip_prefix("OpenSSL ").unwrap_or_default().split('.').map_while(|n| n.parse::<u32>().ok());
    ensure!(numbers.ge(OLDEST_VERSION), "found {version}; {}", advice());
    println!("{version}");
    Ok(program)
}

/// The two programs, in a folder with the files `key`, `message` and `password`.
struct Both<'a> {
    sh: &'a Shell,
    openssl: PathBuf,
    lattisig: PathBuf,
}

impl Both<'_> {
    fn exchange(&self, signature_len: usize) -> Result<()> {
        self.theirs("pkey -in key -pubout -out pub")?;
        for encoding in ENCODINGS {
            self.forms(encoding)?;
            self.passwords(encoding)?;
        }
        self.signatures("", "")?;
        for context in ["boot", &"x".repeat(255)] {
            self.signatures(&format!("--context {context}"), &format!("-pkeyopt context-string:{context}"))?;
        }
        self.signatures("--context-hex 00ff0a80", "-pkeyopt hexcontext-string:00ff0a80")?;
        self.external_mu()?;
        self.certificates(signature_len)
    }

    /// OpenSSL has no HashML-DSA by name, but it hashes the message, and signs an M′ that is given whole.
    fn prehashes(&self, shortest_digest: usize) -> Result<()> {
        for (arc, (hash, options)) in (1..).zip(HASHES) {
            let digest = self.theirs(&format!("dgst -{hash} {options} -binary message"))?;
            // FIPS 204, Algorithm 4, with the context 00 ff.
            let head = [1, 2, 0x00, 0xff, 6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, arc];
            self.sh.write_file("m-prime", [&head, &digest[..]].concat())?;
            let (ours, theirs) =
                (format!("--prehash {hash} --context-hex 00ff"), "-pkeyopt message-encoding:0 -in m-prime");
            self.sh.write_file("sig", self.theirs(&format!("pkeyutl -sign -inkey key {theirs}"))?)?;
            self.ours(&format!("verify --key pub --sig sig {ours} message"))?;
            self.sh.write_file("digest", &digest)?;
            self.ours(&format!("verify --key pub --sig sig {ours} --digest digest"))?;
            refused(self.ours("verify --key pub --sig sig --context-hex 00ff message"), "not valid")?;

            match self.ours(&format!("sign --key key {ours} --out - message")) {
                signed if digest.len() < shortest_digest => refused(signed, "is weaker than")?,
                signed => {
                    self.sh.write_file("sig", signed?)?;
                    self.theirs(&format!("pkeyutl -verify -pubin -inkey pub -sigfile sig {theirs}"))?;
                }
            }
        }
        Ok(())
    }

    /// Each side signs the μ that the other computed, and that side verifies the result as a signature of the message.
    fn external_mu(&self) -> Result<()> {
        let shake256 = |file| self.theirs(&format!("dgst -shake256 -xoflen 64 -binary {file}"));
        self.sh.write_file("raw", self.ours("pubkey --key pub --to raw --out -")?)?;
        let hashed = [shake256("raw")?, vec![0, 2, 0x00, 0xff], self.sh.read_binary_file("message")?];
        self.sh.write_file("hashed", hashed.concat())?;
        self.sh.write_file("their-mu", shake256("hashed")?)?;
        self.ours("sign --key key --mu --force --out sig their-mu")?;
        self.theirs("pkeyutl -verify -pubin -inkey pub -sigfile sig -pkeyopt hexcontext-string:00ff -in message")?;

        self.ours("mu --key pub --context-hex 00ff --force --out our-mu message")?;
        self.theirs("pkeyutl -sign -inkey key -pkeyopt mu:1 -in our-mu -out sig")?;
        self.ours("verify --key pub --sig sig --context-hex 00ff message")?;
        self.ours("verify --key pub --sig sig --mu their-mu")?;
        refused(self.ours("verify --key pub --sig sig message"), "not valid")
    }

    /// Where OpenSSL reads another password from a file, our error names the cause, and its remedy works.
    fn odd_password_files(&self) -> Result<()> {
        let long = "x".repeat(1024);
        for (file, as_read, cause) in [
            ("\u{feff}word\n", "\u{feff}word", "byte-order mark"),
            ("word\r\n", "word\r", "the CR"),
            (&long, &long[..1023], "1,023 bytes"),
        ] {
            self.sh.write_file("odd", file)?;
            self.theirs("pkcs8 -topk8 -in key -passout file:odd -out locked")?;
            refused(self.ours("pubkey --key locked --password-file odd --out -"), cause)?;
            let _password = self.sh.push_env("PASSWORD", as_read);
            self.same("pubkey --key locked --password-env PASSWORD --out -", "pkey -in key -pubout")?;
        }
        Ok(())
    }

    /// Both write the same bytes, and both find the same key in them.
    fn forms(&self, encoding: &str) -> Result<()> {
        for (ours, theirs) in FORMS {
            let stored = self.same(
                &format!("convert --key key --to {encoding} --form {ours} --out -"),
                &format!("pkey -in key -outform {encoding} -provparam ml-dsa.output_formats={theirs}"),
            )?;
            self.sh.write_file("stored", stored)?;
            self.same(
                &format!("pubkey --key stored --to {encoding} --out -"),
                &format!("pkey -in stored -pubout -outform {encoding}"),
            )?;
            self.same(
                "sign --key stored --deterministic --out - message",
                "pkeyutl -sign -inkey key -pkeyopt deterministic:1 -in message",
            )?;
        }
        Ok(())
    }

    fn passwords(&self, encoding: &str) -> Result<()> {
        for (hash, options) in PASSWORD_HASHES {
            self.theirs(&format!(
                "pkcs8 -topk8 -in key {options} -passout file:password -outform {encoding} -out locked"
            ))?;
            self.same("pubkey --key locked --password-file password --out -", "pkey -in key -pubout")?;
            self.ours(&format!(
                "convert --key key --encrypt {hash} --password-file password --to {encoding} --force --out locked"
            ))?;
            self.same("pubkey --key key --out -", "pkey -in locked -passin file:password -pubout")?;
        }
        Ok(())
    }

    /// The arguments are each program's options for one context.
    fn signatures(&self, ours: &str, theirs: &str) -> Result<()> {
        let our_signature = self.ours(&format!("sign --key key {ours} --out - message"))?;
        let their_signature = self.theirs(&format!("pkeyutl -sign -inkey key {theirs} -in message"))?;
        for signature in [our_signature, their_signature] {
            self.sh.write_file("sig", signature)?;
            let (we, they) = ("verify --key pub --sig sig", "pkeyutl -verify -pubin -inkey pub -sigfile sig");
            self.ours(&format!("{we} {ours} message"))?;
            self.theirs(&format!("{they} {theirs} -in message"))?;
            refused(self.ours(&format!("{we} --context other message")), "not valid")?;
            refused(self.theirs(&format!("{they} -pkeyopt context-string:other -in message")), "Verification Failure")?;
        }
        self.same(
            &format!("sign --key key {ours} --deterministic --out - message"),
            &format!("pkeyutl -sign -inkey key {theirs} -pkeyopt deterministic:1 -in message"),
        )?;
        Ok(())
    }

    /// We check OpenSSL's certificate with the key inside it. Then it checks that certificate as signed by us.
    fn certificates(&self, signature_len: usize) -> Result<()> {
        self.sh.write_file("empty", "")?;
        self.theirs("req -config empty -x509 -key key -subj /CN=lattisig -out certificate")?;
        self.same("pubkey --key certificate --out -", "pkey -in key -pubout")?;

        // The signed part follows four bytes of header, and the signature ends the certificate.
        self.theirs("asn1parse -in certificate -strparse 4 -noout -out signed")?;
        let der = self.theirs("x509 -in certificate -outform DER")?;
        let (head, signature) = der.split_at(der.len() - signature_len);
        self.sh.write_file("sig", signature)?;
        self.ours("verify --key certificate --sig sig signed")?;

        let check_with_signature_of = |file| {
            let signature = self.ours(&format!("sign --key key --out - {file}"))?;
            self.sh.write_file("certificate.der", [head, &signature].concat())?;
            self.theirs("x509 -in certificate.der -out certificate")?;
            self.check_certificate("certificate")
        };
        check_with_signature_of("signed")?;
        refused(check_with_signature_of("message"), "certificate signature failure")
    }

    fn certificate_and_request(&self) -> Result<()> {
        let common = "--key key --host www.example.com 192.0.2.7 ::1 --force";
        self.ours(&format!("cert {common} --days 2 --out own"))?;
        let verify = |more: &str| self.theirs(&format!("verify -x509_strict -check_ss_sig -trusted own {more}"));
        for host in ["-verify_hostname www.example.com", "-verify_ip 192.0.2.7", "-verify_ip ::1"] {
            verify(&format!("-purpose sslserver {host} own"))?;
        }
        verify("-purpose sslclient own")?;
        refused(verify("-verify_hostname example.com own"), "hostname mismatch")?;

        self.ours(&format!("request {common} --out request"))?;
        self.theirs("req -verify -in request -noout")?;
        self.theirs("x509 -req -in request -copy_extensions copy -subj /CN=other -CA own -CAkey key -out issued")?;
        self.theirs("x509 -in issued -noout -checkhost www.example.com -checkip ::1")?;
        refused(verify("issued"), "invalid CA certificate")
    }

    fn check_certificate(&self, file: &str) -> Result<()> {
        self.theirs(&format!("verify -check_ss_sig -CAfile {file} {file}")).map(drop)
    }

    /// What both print.
    fn same(&self, ours: &str, theirs: &str) -> Result<Vec<u8>> {
        let bytes = self.ours(ours)?;
        ensure!(!bytes.is_empty() && bytes == self.theirs(theirs)?, "`lattisig {ours}` and `openssl {theirs}` differ");
        Ok(bytes)
    }

    fn ours(&self, line: &str) -> Result<Vec<u8>> {
        output(self.sh.cmd(&self.lattisig).args(line.split_whitespace()))
    }

    fn theirs(&self, line: &str) -> Result<Vec<u8>> {
        output(self.sh.cmd(&self.openssl).args(line.split_whitespace()))
    }
}

/// Standard output, or an error with everything that the program printed.
fn output(command: Cmd<'_>) -> Result<Vec<u8>> {
    let command = command.quiet().ignore_status();
    let output = command.output()?;
    let printed = || String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "`{command}` failed:\n{}", printed());
    Ok(output.stdout)
}

/// The control of a check: it must fail, and for this reason.
fn refused<T>(outcome: Result<T>, reason: &str) -> Result<()> {
    let error = outcome.err().with_context(|| format!("a control passed, where it must give `{reason}`"))?;
    if error.to_string().contains(reason) { Ok(()) } else { Err(error) }
}
