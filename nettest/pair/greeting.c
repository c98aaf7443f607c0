#include "nettest/pair/greeting.h"

#include <ctype.h>
#include <string.h>

#define PROTOCOL "mpiacct-nettest pair 1"

struct words {
    const char *protocol, *node, *leaf;
    LIST(const char *) arguments;
};

static void code_words(struct codec *codec, struct words *words)
{
    codec_text(codec, &words->protocol);
    codec_require(codec, words->protocol && strcmp(words->protocol, PROTOCOL) == 0,
                  "it is another program or release; run the same mpiacct-nettest on both sides");
    codec_text(codec, &words->node);
    codec_require(codec, words->node && *words->node, "it has no name");
    codec_list(codec, &words->arguments);
    EACH (argument, words->arguments) {
        codec_text(codec, argument);
        codec_require(codec, *argument != NULL, "an argument is missing");
    }
    /* The first release neither sends this nor minds it. */
    if (codec->decoding ? codec->position < codec->size : words->leaf != NULL)
        codec_text(codec, &words->leaf);
}

struct bytes greeting_write(struct arena *arena, const char *node, const char *leaf,
                            char *const *argv)
{
    struct codec codec = { .arena = arena };
    struct words words = { .protocol = PROTOCOL, .node = node, .leaf = leaf };

    for (; *argv; argv++)
        *LIST_ADD(arena, &words.arguments) = *argv;
    code_words(&codec, &words);
    return (struct bytes){ codec.bytes, codec.position };
}

/* Replaces unusual characters: the peer's text may end up in a message or in a host list. */
static char *tame(struct arena *arena, const char *text, const char *punctuation)
{
    char *copy = arena_text(arena, text, 255);

    for (char *at = copy; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(punctuation, *at))
            *at = '_';
    return copy;
}

int greeting_read(struct arena *arena, struct bytes message, struct greeting *greeting,
                  struct error *err)
{
    struct codec codec = { true, arena, .bytes = (unsigned char *)message.data,
                           .size = message.size };
    struct words words = { 0 };

    code_words(&codec, &words);
    codec_require(&codec, words.arguments.count > 0, "it has no command line");
    if (codec.fault)
        return fail(err, "%s", codec.fault);
    greeting->node = tame(arena, words.node, ".-");
    greeting->leaf = words.leaf ? tame(arena, words.leaf, ".-[],") : NULL;

    char **argv = arena_alloc(arena, words.arguments.count + 1, sizeof *argv);
    for (size_t i = 0; i < words.arguments.count; i++)
        argv[i] = tame(arena, words.arguments.items[i], " .,:=+-");
    if (options_parse(&greeting->options, (int)words.arguments.count, argv, err) != 0)
        return -1;
    return greeting->options.mode == NETTEST_PAIR ? 0 : fail(err, "it does not run pair");
}
