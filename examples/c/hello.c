/* Makes a key, signs and verifies. It is C and C++ alike. */

#include <stdio.h>
#include <sys/random.h>

#include "lattisig.h"

int main(void) {
    const uint8_t message[] = {'h', 'e', 'l', 'l', 'o'};
    uint8_t seed[LATTISIG_SEED_LEN], random[LATTISIG_RANDOM_LEN];
    uint8_t public_key[LATTISIG_ML_DSA_65_PUBLIC_KEY_LEN], signature[LATTISIG_ML_DSA_65_SIGNATURE_LEN];
    lattisig_ml_dsa_65_key key;

    if (getentropy(random, sizeof random) != 0 || getentropy(seed, sizeof seed) != 0) {
        perror("getentropy");
        return 1;
    }
    int status = lattisig_ml_dsa_65_keygen(&key, public_key, sizeof public_key, seed, sizeof seed);
    if (status == LATTISIG_OK) {
        status = lattisig_ml_dsa_65_sign(
            &key, signature, sizeof signature, message, sizeof message, NULL, 0, random, sizeof random);
    }
    lattisig_wipe(seed, sizeof seed);
    lattisig_wipe(&key, sizeof key);

    if (status == LATTISIG_OK) {
        status = lattisig_ml_dsa_65_verify(
            public_key, sizeof public_key, signature, sizeof signature, message, sizeof message, NULL, 0);
    }
    puts(status == LATTISIG_OK ? "signed and verified" : "failed");
    return status;
}
