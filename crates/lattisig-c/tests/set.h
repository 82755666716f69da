/* The names of the set that -DSET=44, 65 or 87 chooses, and what the test programs share. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "keccak.h"
#include "lattisig.h"

#define PASTE(start, set, end) start##set##_##end
#define JOIN(start, set, end) PASTE(start, set, end)
#define OF_SET(name) JOIN(lattisig_ml_dsa_, SET, name)
#define PUBLIC_KEY_LEN JOIN(LATTISIG_ML_DSA_, SET, PUBLIC_KEY_LEN)
#define SIGNATURE_LEN JOIN(LATTISIG_ML_DSA_, SET, SIGNATURE_LEN)

typedef OF_SET(key) private_key;

_Static_assert(sizeof(private_key) == JOIN(LATTISIG_ML_DSA_, SET, KEY_SIZE), "the size of a key");
_Static_assert(sizeof(OF_SET(hasher)) == LATTISIG_HASHER_SIZE, "the size of a hasher");
_Static_assert(_Alignof(private_key) == LATTISIG_ALIGNMENT, "the alignment of a key");
_Static_assert(_Alignof(OF_SET(hasher)) == LATTISIG_ALIGNMENT, "the alignment of a hasher");

/* An array, as a pointer and a length. */
#define ALL(array) (array), sizeof(array)
#define NONE NULL, 0

static inline int read_memory(void *public_key, size_t offset, uint8_t *buffer, size_t buffer_len) {
    memcpy(buffer, (const uint8_t *)public_key + offset, buffer_len);
    return LATTISIG_OK;
}

/* A public key, as a reader and its argument. */
#define FROM(public_key) read_memory, (void *)(public_key)

#define CHECK(condition)                                                        \
    do {                                                                        \
        if (!(condition)) {                                                     \
            fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                            \
        }                                                                       \
    } while (0)

#define OK(call) CHECK((call) == LATTISIG_OK)
#define FAILS(error, call) CHECK((call) == LATTISIG_ERROR_##error)

void answer_cases(void);
void check_bad_arguments(void);
void check_digests(void);
void check_pinned_keys(void);
void check_self_test(void);
void check_wiping(void);
