#include "model/boot.h"

#include "base/utf8.h"

/* The bytes of a pointer to a source. */
static ud_str key_of(const void *pointer)
{
    return (ud_str){pointer, sizeof(struct ud_source *)};
}

static const struct ud_launch *launch_of(const struct ud_target *target,
                                         const struct ud_document *document)
{
    const struct ud_launch *launch = ud_target_launch(target, document->via);
    if (launch && launch->launcher->with_cluster_inputs && ud_has_generated_part(document)) {
        return NULL;
    }
    return launch;
}

static const struct ud_document *without_headers(struct ud_arena *arena,
                                                 const struct ud_document *from)
{
    struct ud_document *document = ud_document_copy(arena, from);
    UD_EACH (struct ud_part *, part, document->parts) {
        part->name = NULL;
        part->merge_type = NULL;
    }
    return document;
}

struct ud_boot ud_boot_of(struct ud_cx *cx, const struct ud_target *target,
                          const struct ud_document *document)
{
    struct ud_boot boot = {
        .cx = cx,
        .target = target,
        .document = document,
        .launch = launch_of(target, document),
        .used = UD_NEW_ARRAY(cx->arena, bool, document->parts.count + 1),
    };
    UD_EACH (const struct ud_part *, part, document->parts) {
        ud_table_put(cx->arena, &boot.numbers, key_of(&part->source), part_index + 1);
    }
    if (boot.launch && boot.launch->drops_headers) {
        boot.document = without_headers(cx->arena, document);
    }
    if (target->boot) {
        target->boot(&boot);
    } else {
        ud_boot_step(&boot, "document", "the node reads one document, made of");
        ud_boot_add_launched(&boot, target->kinds);
    }
    return boot;
}

size_t ud_boot_part_number(const struct ud_boot *boot, const struct ud_source *source)
{
    while (source) {
        size_t number = ud_table_get(&boot->numbers, key_of(&source));
        if (number != UD_NOT_FOUND) {
            return number;
        }
        source = source->segments.count ? source->segments.items[0].origin.source : NULL;
    }
    return 0;
}

const char *ud_boot_part_origin(const struct ud_boot *boot, const struct ud_part *part)
{
    if (boot->document->finished) {
        return NULL;
    }
    return part->generated ? "generated from the cluster inputs" : part->source->name;
}

const char *ud_boot_label_as(const struct ud_boot *boot, size_t number, const char *name)
{
    struct ud_arena *arena = boot->cx->arena;
    const char *origin = ud_boot_part_origin(boot, boot->document->parts.items[number - 1]);
    const char *known_as = ud_or(origin, name);
    if (!known_as) {
        return ud_format(arena, "part %zu", number);
    }
    return ud_format(arena, "part %zu (%s)", number, ud_visible(arena, ud_str_of(known_as)));
}

const char *ud_boot_part_label(const struct ud_boot *boot, size_t number)
{
    if (number == 0) {
        return "an entry of an archive";
    }
    return ud_boot_label_as(boot, number, boot->document->parts.items[number - 1]->name);
}

void ud_boot_step(struct ud_boot *boot, const char *id, const char *title)
{
    UD_PUSH(boot->cx->arena, boot->steps, (struct ud_boot_step){.id = id, .title = title});
}

void ud_boot_optional_step(struct ud_boot *boot, const char *id, const char *title)
{
    ud_boot_step(boot, id, title);
    boot->steps.items[boot->steps.count - 1].optional = true;
}

void ud_boot_add(struct ud_boot *boot, struct ud_boot_item item)
{
    UD_PUSH(boot->cx->arena, boot->steps.items[boot->steps.count - 1].items, item);
    boot->used[item.part] = true;
}

void ud_boot_note(struct ud_boot *boot, const char *text)
{
    ud_boot_add(boot, (struct ud_boot_item){.text = text});
}

void ud_boot_add_parts(struct ud_boot *boot, const struct ud_part_kind *const *kinds)
{
    for (size_t number = 1; number <= boot->document->parts.count; number++) {
        if (ud_kind_in(boot->document->parts.items[number - 1]->kind, kinds)) {
            ud_boot_add(boot,
                        (struct ud_boot_item){number, ud_boot_part_label(boot, number), NULL});
        }
    }
}

void ud_boot_add_launched(struct ud_boot *boot, const struct ud_part_kind *const *kinds)
{
    if (boot->launch && boot->launch->comes_first) {
        ud_boot_note(boot, boot->launch->adds);
    }
    ud_boot_add_parts(boot, kinds);
    if (boot->launch && !boot->launch->comes_first) {
        ud_boot_note(boot, boot->launch->adds);
    }
}
