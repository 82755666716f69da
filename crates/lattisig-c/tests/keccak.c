/* A Keccak of the program's own, straight from FIPS 202. It makes pins, and serves a library built with own-keccak. */

#include "keccak.h"

#include "lattisig.h"

unsigned long keccak_calls, keccak_fault_from = -1;

static uint64_t rotate(uint64_t word, unsigned by) {
    return word << by % 64 | word >> -by % 64;
}

static void permute(uint64_t a[25]) {
    uint8_t lfsr = 1;
    for (int round = 0; round < 24; round++) {
        uint64_t c[5], b[25];
        for (int x = 0; x < 5; x++) {
            c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
        }
        for (int i = 0; i < 25; i++) {
            a[i] ^= c[(i + 4) % 5] ^ rotate(c[(i + 1) % 5], 1);
        }
        b[0] = a[0];
        for (int t = 0, x = 1, y = 0; t < 24; t++) {
            const int next_y = (2 * x + 3 * y) % 5;
            b[y + 5 * next_y] = rotate(a[x + 5 * y], (t + 1) * (t + 2) / 2);
            x = y, y = next_y;
        }
        for (int i = 0; i < 25; i++) {
            const int row = i - i % 5;
            a[i] = b[i] ^ (~b[row + (i + 1) % 5] & b[row + (i + 2) % 5]);
        }
        for (int j = 0; j < 7; j++) {
            a[0] ^= (uint64_t)(lfsr & 1) << ((1 << j) - 1);
            lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x71;
        }
    }
}

void lattisig_keccak(uint64_t state[25]) {
    permute(state);
    state[0] ^= keccak_calls++ >= keccak_fault_from;
}

void pin_of(const uint8_t *public_key, size_t public_key_len, uint8_t *pin) {
    enum { RATE = 136 };
    uint64_t state[25] = {0};
    for (size_t i = 0; i <= public_key_len; i++) {
        state[i % RATE / 8] ^= (uint64_t)(i < public_key_len ? public_key[i] : 0x1f) << i % 8 * 8;
        if (i == public_key_len) {
            state[RATE / 8 - 1] ^= (uint64_t)1 << 63;
        }
        if (i == public_key_len || i % RATE == RATE - 1) {
            permute(state);
        }
    }
    for (int i = 0; i < LATTISIG_PIN_LEN; i++) {
        pin[i] = state[i / 8] >> i % 8 * 8;
    }
}
