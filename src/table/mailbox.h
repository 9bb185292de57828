// A mailbox: any thread posts batches of words to it without a lock; its owner takes them all at once, and
// sleeps while there are none.
#pragma once

#include "base/compiler.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct mail {
  struct mail *next;
  uint32_t used; // words
  uint32_t receiver;
  uint64_t words[];
};

// With room for that many words, from memory_alloc.
struct mail *mail_create(size_t words);

struct mailbox {
  _Atomic(struct mail *) newest;
  atomic_bool sleeping;
  sem_t bell;
};

void mailbox_create(struct mailbox *box);

// Frees any mail that is left.
void mailbox_destroy(struct mailbox *box);

// Hands the mail over.
void mailbox_post(struct mailbox *box, struct mail *mail);

// The list of all mail, or NULL.
struct mail *mailbox_take(struct mailbox *box);

// Returns once there is mail or `*closed` is set, after at most `spins` polls and then asleep. Whoever sets
// `*closed` must ring afterwards.
void mailbox_wait(struct mailbox *box, const atomic_bool *closed, int spins);
void mailbox_ring(struct mailbox *box);
