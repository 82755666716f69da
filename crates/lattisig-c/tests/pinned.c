/* A signature counts only if every read worked, and what was read has the pin. */

#include "set.h"

static uint8_t vendor[PUBLIC_KEY_LEN], forger[PUBLIC_KEY_LEN], pin[LATTISIG_PIN_LEN], mu[LATTISIG_MU_LEN];

/* A flash chip that gives `first` for `switch_at` reads, and from then on `second`, or else `failure`. */
typedef struct {
    const uint8_t *first, *second;
    int switch_at, failure, reads;
    size_t next;
} chip;

static int read_chip(void *argument, size_t offset, uint8_t *buffer, size_t buffer_len) {
    chip *flash = argument;
    CHECK(offset == flash->next && buffer_len > 0 && buffer_len % 32 == 0 && offset + buffer_len <= PUBLIC_KEY_LEN);
    flash->next += buffer_len;
    const bool switched = flash->reads++ >= flash->switch_at;
    /* A read that fails still gives the right bytes, so only its status can cause the refusal. */
    memcpy(buffer, (switched ? flash->second : flash->first) + offset, buffer_len);
    return switched ? flash->failure : LATTISIG_OK;
}

static int verify(chip *flash, const uint8_t *signature) {
    return OF_SET(verify_mu_pinned)(ALL(pin), read_chip, flash, signature, SIGNATURE_LEN, ALL(mu));
}

void check_pinned_keys(void) {
    uint8_t seed[LATTISIG_SEED_LEN] = {1}, genuine[SIGNATURE_LEN], forged[SIGNATURE_LEN];
    private_key key;
    OF_SET(hasher) hasher;
    OK(OF_SET(keygen)(&key, ALL(vendor), ALL(seed)));
    pin_of(ALL(vendor), pin);
    OK(OF_SET(hasher_start_pinned)(&hasher, ALL(pin), NONE));
    OK(OF_SET(hasher_finish)(&hasher, ALL(mu)));
    OK(OF_SET(sign)(&key, ALL(genuine), NONE, NONE, NONE));

    /* The forger signs the mu of the vendor's pin, so nothing but the pin's check can refuse it. */
    seed[0]++;
    OK(OF_SET(keygen)(&key, ALL(forger), ALL(seed)));
    OK(OF_SET(sign_mu)(&key, ALL(forged), ALL(mu), NONE));
    OK(OF_SET(verify_mu)(ALL(forger), ALL(forged), ALL(mu)));
    FAILS(PIN, verify(&(chip){.second = forger}, forged));
    FAILS(SIGNATURE, verify(&(chip){.second = vendor}, forged));

    chip honest = {.second = vendor};
    OK(verify(&honest, genuine));
    CHECK(honest.next == PUBLIC_KEY_LEN);
    for (int at = 0; at < honest.reads; at++) {
        chip failing = {.first = vendor, .second = vendor, .switch_at = at, .failure = at % 2 ? -1 : 256};
        FAILS(READ, verify(&failing, genuine));
        CHECK(failing.reads == at + 1);
        FAILS(PIN, verify(&(chip){.first = vendor, .second = forger, .switch_at = at}, genuine));
        FAILS(PIN, verify(&(chip){.first = forger, .second = vendor, .switch_at = at + 1}, forged));
    }
    for (size_t i = 0; i < sizeof pin; i++) {
        pin[i] ^= 1;
        FAILS(PIN, verify(&(chip){.second = vendor}, genuine));
        pin[i] ^= 1;
    }
}
