/* Counts the nodes of a large text before a tree is built, so that one over the limit is refused
 * without the memory of a million nodes, and without a finding for each. */
#include "tree/yaml/parts.h"

#include "base/limits.h"

#include <yaml.h>

/* No indicator brings more than two nodes, so most texts are spared a second parse. */
static bool may_have_too_many(ud_str text)
{
    size_t indicators = 0;
    for (size_t at = 0; text.size > UD_MAX_NODES / 2 && at < text.size; at++) {
        char c = text.data[at];
        indicators += c == '-' || c == ':' || c == ',' || c == '?' || c == '[' || c == '{';
        if (indicators >= UD_MAX_NODES / 2) {
            return true;
        }
    }
    return false;
}

static size_t count_events(yaml_parser_t *parser, bool first_document_only)
{
    size_t nodes = 0;
    size_t depth = 0;
    for (yaml_event_t event; depth <= UD_MAX_DEPTH && yaml_parser_parse(parser, &event);) {
        yaml_event_type_t type = event.type;
        size_t at = event.start_mark.index;
        yaml_event_delete(&event);
        bool opens = type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
        depth += opens;
        depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
        nodes += opens || type == YAML_SCALAR_EVENT || type == YAML_ALIAS_EVENT;
        if (nodes > UD_MAX_NODES) {
            return at;
        }
        if (type == YAML_STREAM_END_EVENT || type == YAML_NO_EVENT ||
            (type == YAML_DOCUMENT_END_EVENT && first_document_only)) {
            break;
        }
    }
    return UD_NOT_FOUND;
}

size_t ud_yaml_census(struct ud_arena *arena, ud_str text, bool first_document_only)
{
    yaml_parser_t parser;
    if (!may_have_too_many(text)) {
        return UD_NOT_FOUND;
    }
    if (!yaml_parser_initialize(&parser)) {
        ud_arena_fail(arena);
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.size);
    yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
    size_t at = count_events(&parser, first_document_only);
    yaml_parser_delete(&parser);
    return at;
}

size_t ud_yaml_find_excess_directive(ud_str text)
{
    enum { MOST_DIRECTIVES = 1000 };
    size_t count = 0;
    for (size_t at = 0; (at = ud_str_find(text, at, "%TAG")) != UD_NOT_FOUND; at++) {
        /* The last bytes of YAML's five line breaks. */
        count += at == 0 || ud_is_one_of(text.data[at - 1], "\n\r\x85\xA8\xA9");
        if (count > MOST_DIRECTIVES) {
            return at;
        }
    }
    return UD_NOT_FOUND;
}
