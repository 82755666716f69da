/* HashML-DSA accepts the reference's signature for each hash, and only with that hash, digest and context. */

#include "set.h"

/* `cargo xtask c host` writes this file from the reference. */
static const struct {
    uint8_t public_key[PUBLIC_KEY_LEN], digest[64], context[3];
    struct {
        int id;
        size_t len;
        uint8_t signature[SIGNATURE_LEN];
    } hashes[12];
} reference =
#include "digests.inc"
    ;

static uint8_t pin[LATTISIG_PIN_LEN];

/* With the key whole and pinned, which must agree. */
static int verify(const uint8_t *signature, int hash, const uint8_t *digest, size_t digest_len, size_t context_len) {
    const uint8_t *context = reference.context;
    const int status = OF_SET(verify_digest)(
        ALL(reference.public_key), signature, SIGNATURE_LEN, hash, digest, digest_len, context, context_len);
    CHECK(status == OF_SET(verify_digest_pinned)(ALL(pin), FROM(reference.public_key),
        signature, SIGNATURE_LEN, hash, digest, digest_len, context, context_len));
    return status;
}

void check_digests(void) {
    enum { HASHES = sizeof reference.hashes / sizeof *reference.hashes, CONTEXT_LEN = sizeof reference.context };
    pin_of(ALL(reference.public_key), pin);
    for (int i = 0; i < HASHES; i++) {
        const uint8_t *signature = reference.hashes[i].signature;
        const int hash = reference.hashes[i].id;
        const size_t len = reference.hashes[i].len;
        uint8_t digest[sizeof reference.digest];
        memcpy(digest, ALL(reference.digest));

        for (int j = 0; j < HASHES; j++) {
            const int refusal = reference.hashes[j].len == len ? LATTISIG_ERROR_SIGNATURE : LATTISIG_ERROR_LENGTH;
            const int status = verify(signature, reference.hashes[j].id, digest, len, CONTEXT_LEN);
            CHECK(status == (i == j ? LATTISIG_OK : refusal));
        }
        FAILS(SIGNATURE, verify(signature, hash, digest, len, CONTEXT_LEN - 1));
        FAILS(SIGNATURE,
            OF_SET(verify)(ALL(reference.public_key), signature, SIGNATURE_LEN, digest, len, ALL(reference.context)));
        digest[len - 1] ^= 1;
        FAILS(SIGNATURE, verify(signature, hash, digest, len, CONTEXT_LEN));
    }
}
