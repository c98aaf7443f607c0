#include "report/charts/heatmap.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "report/charts/matrix.h"
#include "report/charts/terminal.h"
#include "report/text/text.h"
#include "report/text/units.h"

enum {
    LABEL_WIDTH = 10,
    FRAME_COLUMNS = LABEL_WIDTH + 3,
    FRAME_LINES = 9, /* title, axes, legend and the next prompt */
    FEWEST_PIXELS = 8,
    MOST_PIXELS = 64,
    MOST_PIXELS_PER_CELL = 4,
    EMPTY = 0,
    UNKNOWN_COLOR = 244,
};

/* The xterm colours nearest to viridis, whose rising lightness also suits colour-blind readers. */
static const unsigned char PALETTE[] = { 53, 54, 60, 61, 31, 37, 36, 72, 78, 113, 149, 185, 226 };

/* A pixel is one column wide and half a line tall, which is about square. */
struct picture {
    struct arena *arena;
    const struct matrix *matrix;
    const struct rows *nodes; /* NULL for ranks */
    uint32_t side, scale;     /* cells to a side, and pixels to a cell */
    unsigned char *colors;    /* of the cells, row by row */
    double least, most;
    size_t label_width;
};

static unsigned char color_of(const struct picture *picture, double bytes)
{
    if (isnan(bytes))
        return UNKNOWN_COLOR;
    if (bytes < picture->least)
        return PALETTE[0];
    double range = log(picture->most / picture->least);
    double level = range > 0 ? log(bytes / picture->least) / range : 1;
    size_t last = LENGTH(PALETTE) - 1;
    return PALETTE[lround(level * (double)last)];
}

static void paint(struct picture *picture)
{
    picture->least = INFINITY;
    EACH (cell, picture->matrix->cells) {
        picture->most = fmax(picture->most, cell->bytes);
        if (cell->bytes > 0)
            picture->least = fmin(picture->least, cell->bytes);
    }
    picture->colors = arena_alloc(picture->arena, picture->side, picture->side);
    EACH (cell, picture->matrix->cells)
        picture->colors[cell->from * picture->side + cell->to] = color_of(picture, cell->bytes);
}

static unsigned pixel(const struct picture *picture, uint32_t x, uint32_t y)
{
    uint32_t row = y / picture->scale;

    /* NOLINTNEXTLINE(*DivideZero): the scale is at least 1 */
    return row < picture->side ? picture->colors[row * picture->side + x / picture->scale] : EMPTY;
}

/* Names the first rank or node of a block. */
static const char *label(const struct picture *picture, uint32_t block)
{
    uint32_t first = block * picture->matrix->block;

    if (!picture->nodes)
        return arena_printf(picture->arena, "%u", first);
    char *name = text_inert(picture->arena, row_text(&picture->nodes->items[first], "node"));
    text_cut(name, LABEL_WIDTH);
    return name;
}

static void print_label(const struct picture *picture, const char *text)
{
    printf("%*s%s ", (int)(picture->label_width - text_width(text)), "", text);
}

static void print_column_labels(const struct picture *picture)
{
    uint32_t step = 1;
    size_t column = 0;

    while (step * picture->scale <= picture->label_width)
        step *= 2;
    print_label(picture, "");
    putchar(' ');
    for (uint32_t block = 0; block < picture->side; block += step) {
        const char *text = label(picture, block);
        printf("%*s%s", (int)(block * picture->scale - column), "", text);
        column = block * picture->scale + text_width(text);
    }
    putchar('\n');
}

static void print_edge(const struct picture *picture, const char *left, const char *right)
{
    print_label(picture, "");
    fputs(left, stdout);
    for (uint32_t x = 0; x < picture->side * picture->scale; x++)
        fputs("─", stdout);
    puts(right);
}

static void print_pixels(unsigned upper, unsigned lower)
{
    if (upper && lower)
        printf("\033[38;5;%u;48;5;%um▀\033[0m", upper, lower);
    else if (upper || lower)
        printf("\033[38;5;%um%s\033[0m", upper | lower, upper ? "▀" : "▄");
    else
        putchar(' ');
}

static void print_cells(const struct picture *picture)
{
    uint32_t pixels = picture->side * picture->scale;

    for (uint32_t y = 0; y < pixels; y += 2) {
        print_label(picture, y % picture->scale ? "" : label(picture, y / picture->scale));
        fputs("│", stdout);
        for (uint32_t x = 0; x < pixels; x++)
            print_pixels(pixel(picture, x, y), pixel(picture, x, y + 1));
        puts("│");
    }
}

static void print_legend(const struct picture *picture)
{
    print_label(picture, "");
    if (picture->least < picture->most) {
        printf("%s ", format_size(picture->least).text);
        for (size_t i = 0; i < LENGTH(PALETTE); i++)
            print_pixels(PALETTE[i], PALETTE[i]);
        printf(" %s, log scale", format_size(picture->most).text);
    } else {
        unsigned color = color_of(picture, picture->most);
        print_pixels(color, color);
        printf(" %s", format_size(picture->most).text);
    }
    if (picture->matrix->block > 1)
        printf("; a cell is %u × %u %s", picture->matrix->block, picture->matrix->block,
               picture->nodes ? "nodes" : "ranks");
    putchar('\n');
}

/* Coarsens the matrix until it fits the terminal. */
static void fit(struct picture *picture, struct matrix *matrix)
{
    struct terminal_size screen = terminal_size();
    int room = MIN((int)screen.columns - FRAME_COLUMNS, 2 * ((int)screen.lines - FRAME_LINES));
    uint32_t pixels = (uint32_t)MIN(MAX(room, FEWEST_PIXELS), MOST_PIXELS);

    matrix_coarsen(matrix, (matrix_side(matrix) + pixels - 1) / pixels);
    picture->side = matrix_side(matrix);
    picture->scale = 1;
    while (picture->scale < MOST_PIXELS_PER_CELL && 2 * picture->scale * picture->side <= pixels)
        picture->scale *= 2;
    for (uint32_t block = 0; block < picture->side; block++)
        picture->label_width = MAX(picture->label_width, text_width(label(picture, block)));
}

int heatmap_show(struct call *call, bool by_node, const char *traffic_key)
{
    struct world world;
    struct matrix matrices[TRAFFICS];
    int traffic = 0;
    int status = world_enter_busiest(call, &world);

    if (!status)
        status = matrices_load(call, &world, by_node, matrices);
    json_object_del(call->parameters, "world");
    while (traffic < TRAFFICS - 1 && strcmp(traffic_names[traffic].key, traffic_key) != 0)
        traffic++;
    struct matrix *matrix = &matrices[traffic];
    if (status || !matrix->cells.count)
        return status;

    struct picture picture = { &call->arena, matrix, .nodes = by_node ? &world.nodes : NULL };
    fit(&picture, matrix);
    paint(&picture);
    printf("%s bytes, from %s (down) to %s (across)\n", traffic_names[traffic].title,
           by_node ? "node" : "rank", by_node ? "node" : "rank");
    print_column_labels(&picture);
    print_edge(&picture, "┌", "┐");
    print_cells(&picture);
    print_edge(&picture, "└", "┘");
    print_legend(&picture);
    putchar('\n');
    return 0;
}
