/* Reads cases of a seed, a message, a context and random bytes, and writes each one's public key and signature. */

#include "set.h"

typedef struct {
    uint8_t *start;
    size_t len;
} field;

/* Two bytes of length, then the bytes. They get a block of their own, whose ends the sanitizer guards. */
static bool read_field(field *field) {
    uint8_t len[2];
    if (fread(len, sizeof len, 1, stdin) != 1) {
        return false;
    }
    field->len = len[0] | len[1] << 8;
    field->start = field->len ? malloc(field->len) : NULL;
    return !field->len || fread(field->start, field->len, 1, stdin) == 1;
}

#define FIELD(field) (field).start, (field).len

static void answer(field seed, field message, field context, field random) {
    uint8_t public_key[PUBLIC_KEY_LEN], signature[SIGNATURE_LEN], again[SIGNATURE_LEN], mu[LATTISIG_MU_LEN];
    private_key key;
    OK(OF_SET(keygen)(&key, ALL(public_key), FIELD(seed)));
    OK(OF_SET(sign)(&key, ALL(signature), FIELD(message), FIELD(context), FIELD(random)));
    OK(OF_SET(verify)(ALL(public_key), ALL(signature), FIELD(message), FIELD(context)));
    CHECK(fwrite(ALL(public_key), 1, stdout) == 1 && fwrite(ALL(signature), 1, stdout) == 1);

    OF_SET(hasher) hasher;
    OK(OF_SET(hasher_start)(&hasher, ALL(public_key), FIELD(context)));
    for (size_t at = 0, len = 0; at < message.len; at += len++) {
        OK(OF_SET(hasher_update)(&hasher, message.start + at, len < message.len - at ? len : message.len - at));
    }
    OK(OF_SET(hasher_finish)(&hasher, ALL(mu)));
    const private_key moved = key;
    OK(lattisig_wipe(&key, sizeof key));
    OK(OF_SET(sign_mu)(&moved, ALL(again), ALL(mu), FIELD(random)));
    CHECK(memcmp(signature, ALL(again)) == 0);
    OK(OF_SET(verify_mu)(ALL(public_key), ALL(signature), ALL(mu)));

    uint8_t pin[LATTISIG_PIN_LEN], pinned_mu[LATTISIG_MU_LEN];
    pin_of(ALL(public_key), pin);
    OK(OF_SET(hasher_start_pinned)(&hasher, ALL(pin), FIELD(context)));
    OK(OF_SET(hasher_update)(&hasher, FIELD(message)));
    OK(OF_SET(hasher_finish)(&hasher, ALL(pinned_mu)));
    CHECK(memcmp(pinned_mu, ALL(mu)) == 0);
    OK(OF_SET(verify_mu_pinned)(ALL(pin), FROM(public_key), ALL(signature), ALL(mu)));

    mu[seed.start[0] % sizeof mu] ^= 1;
    FAILS(SIGNATURE, OF_SET(verify_mu)(ALL(public_key), ALL(signature), ALL(mu)));
    signature[(seed.start[1] << 8 | seed.start[2]) % sizeof signature] ^= 1;
    FAILS(SIGNATURE, OF_SET(verify)(ALL(public_key), ALL(signature), FIELD(message), FIELD(context)));
}

void answer_cases(void) {
    field seed, message, context, random;
    while (read_field(&seed)) {
        CHECK(read_field(&message) && read_field(&context) && read_field(&random));
        answer(seed, message, context, random);
        free(seed.start), free(message.start), free(context.start), free(random.start);
    }
}
