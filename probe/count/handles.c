#include "probe/count/handles.h"

#include <stdlib.h>

#include "probe/count/map.h"

enum { FIRST_BITS = 10, SLOTS_PER_ENTRY = 3, BITS_PER_WORD = 64 };

/* So many serve an ordinary program, and take too little room to give way to other detail. */
enum { FEW_ENTRIES = 1024 };

struct handle_index *handle_index;

static struct dump_handle *free_entry, *entries_end;
static uint32_t entry_count;
static struct map bit_words = EMPTY_MAP;
static bool has_bits;

static size_t index_bytes(uint32_t bits)
{
    return sizeof *handle_index + (sizeof *handle_index->slots << bits);
}

static void insert(struct handle_index *index, const struct dump_handle *entry)
{
    size_t place = handle_home(index, entry->key);

    while (index->slots[place])
        place = (place + 1) & index->mask;
    __atomic_store_n(&index->slots[place], store_offset(entry), __ATOMIC_RELEASE);
}

/* Another thread may still be reading the old index, so that is never freed. */
static bool replace_index(uint32_t bits)
{
    struct handle_index *index = calloc(1, index_bytes(bits));

    if (!index)
        return false;
    store_charge(index_bytes(bits));
    index->shift = 64 - bits;
    index->mask = (UINT32_C(1) << bits) - 1;
    for (uint32_t place = 0; handle_index && place <= handle_index->mask; place++)
        if (handle_index->slots[place])
            insert(index, store_at(handle_index->slots[place]));
    __atomic_store_n(&handle_index, index, __ATOMIC_RELEASE);
    return true;
}

bool handles_open(void)
{
    return replace_index(FIRST_BITS);
}

static bool make_room(enum need need)
{
    const uint32_t bits = 64 - handle_index->shift + 1;

    if (entry_count > handle_index->mask / SLOTS_PER_ENTRY &&
        !(store_can_afford(index_bytes(bits), need) && replace_index(bits)))
        return false;
    if (free_entry == entries_end) {
        struct dump_handles *record = store_append(DUMP_HANDLES, sizeof *record, need);
        if (!record)
            return false;
        store_publish();
        free_entry = record->handles;
        entries_end = record->handles + DUMP_HANDLES_PER_RECORD;
    }
    return true;
}

struct dump_handle *handle_add(uint64_t key, enum need need)
{
    store_lock();
    struct dump_handle *entry = handle_find(key);
    if (!entry && make_room(entry_count < FEW_ENTRIES ? NEED_PEER : need)) {
        entry = free_entry++;
        entry->key = key;
        entry_count++;
        insert(handle_index, entry);
    }
    store_unlock();
    return entry;
}

static uint64_t word_key(uint64_t number)
{
    return number / BITS_PER_WORD + 1;
}

bool handle_bit_set(uint64_t number, bool value)
{
    if (!value && !PEEK(has_bits))
        return true;

    store_lock();
    const uintptr_t bit = (uintptr_t)1 << number % BITS_PER_WORD;
    const uintptr_t old = (uintptr_t)map_find(&bit_words, word_key(number));
    const uintptr_t word = value ? old | bit : old & ~bit;
    const bool fits = old || store_can_afford(map_growth(&bit_words), NEED_PEER);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the map's values are words of bits */
    const bool done = word == old || (fits && map_put(&bit_words, word_key(number), (void *)word));
    POKE(has_bits, true);
    store_unlock();
    return done;
}

bool handle_bit(uint64_t number)
{
    if (!PEEK(has_bits))
        return false;

    store_lock();
    const uintptr_t word = (uintptr_t)map_find(&bit_words, word_key(number));
    store_unlock();
    return word >> number % BITS_PER_WORD & 1;
}
