# What every page must do in every browser. Load lib/browser too.

# make_pages DIRECTORY: job.html and site.html there, with every kind of chart and the widest tables.
make_pages() {
    local month
    "$TOOLS/synthesize" "$1/pages.db" job=1 nodes=2 ranks_per_node=4 steps=2 comms=8 evidence=1 \
        "halo_name=$(printf 'a_long_name_%s_' {1..6})" "start=$(date -d '2025-01-15 12:00' +%s)"
    for month in {1..12}; do
        "$TOOLS/timed_jobs" "$1/pages.db" "job=$((month + 1))" nodes=1 ranks_per_node=4 length=450 \
            "work=$((450 - 20 * month))" "start=$(date -d "2025-01-15 12:00 $month months" +%s)"
    done
    mpiacct html --db "$1/pages.db" -j 1 --output "$1/job.html"
    mpiacct html --db "$1/pages.db" --site --output "$1/site.html"
}

# The words on screen, but for the ticks of charts, which depend on the width, and unused controls.
words_on_screen() {
    evaluate '[...document.querySelectorAll(`main :is(h1, h2, h3, p, dt, dd, caption, th, tr:not(.detail) > td,
        figcaption, svg .title, [aria-pressed=true], .controls > span)`)]
        .filter((one) => one.checkVisibility()).flatMap((one) => (one.innerText ?? one.textContent).split(/\s+/)).join("\n")' | sort -u
}

# pixels_of PDF: prints how many percent are nearly white, and whether there is more of the heat
# map's darkest colour than of its brightest.
pixels_of() {
    pdftoppm -r 20 "$1" "$1-sheet"
    local sheet
    for sheet in "$1"-sheet*.ppm; do tail -n +4 "$sheet"; done | od -An -v -tu1 -w3 | awk '
        $1 > 225 && $2 > 225 && $3 > 225 { white++ }
        $1 < 90 && $2 < 25 && $3 > 60 { purple++ }
        $1 > 235 && $2 > 215 && $3 < 70 { yellow++ }
        END { print int(100 * white / NR), (purple > 3 * yellow ? "purple" : "yellow") }'
}

# assert_prints_whole FILE: from a dark screen, with the first row that can be opened open.
assert_prints_whole() {
    local word printed white
    visit "$1" dark
    click '.opens button'
    words_on_screen >words
    (($(wc -l <words) > 100))
    save_pdf page.pdf
    assert_contains "$(pdfinfo page.pdf)" '(A4)'
    printed=$(pdftotext -raw page.pdf - | tr -d ' \n\f')
    while read -r word; do
        [[ $printed == *"$word"* ]] || { echo "the PDF lacks \"$word\"" >&2 && return 1; }
    done <words
    # An A4 sheet is 595 points wide, and its margins are 1 cm or more.
    assert_equal "$(pdftotext -bbox page.pdf - | awk -F '"' '/<word/ && $6 > 570')" ''
    read -r white HEAT < <(pixels_of page.pdf)
    ((white > 60))
}

pages_print_whole_and_light() {
    assert_prints_whole "$1/job.html"
    assert_equal "$HEAT" purple
    assert_contains "$(pdftotext page.pdf -)" 'Run 1: 1.0 stencil'
    assert_equal "$(evaluate 'getComputedStyle(document.body).backgroundColor')" 'rgb(15, 19, 26)'
    rm page.pdf*
    assert_prints_whole "$1/site.html"
    assert_contains "$(pdftotext page.pdf -)" '12 of 13'
}

# assert_charts_answer: each fits the window, and gives values to the keys and to a finger.
assert_charts_answer() {
    local chart charts
    assert_equal "$(evaluate '[innerWidth, document.documentElement.scrollWidth <= innerWidth].join()')" 390,true
    assert_equal "$(evaluate '[...document.querySelectorAll("figure, figure text, canvas")].filter((one) => {
        const { left, right } = one.getBoundingClientRect();
        return left < 0 || right > innerWidth;
    }).map((one) => one.textContent).join()')" ''
    charts=$(evaluate '[...document.querySelectorAll("figure")].map((one, index) => one.id = "chart" + index).join(" ")')
    assert_some "$charts"
    for chart in $charts; do
        tap "#$chart [tabindex]" '' 0.6 0.4
        assert_equal "$chart $(evaluate "$TOOLTIP_FITS")" "$chart true"
        evaluate 'document.getElementById("tooltip").setAttribute("hidden", "") ?? document.querySelector(args[0]).focus()' "#$chart [tabindex]"
        press '\uE014'
        assert_equal "$chart $(evaluate "$TOOLTIP_FITS")" "$chart true"
    done
}

TOOLTIP_FITS='(({ left, right, width }) => String(width > 0 && left >= 0 && right <= innerWidth))(
    document.getElementById("tooltip").getBoundingClientRect())'

pages_fit_a_phone() {
    visit "$1/job.html" light 390
    tap '#comms .choice button' Each
    tap '#comms .opens button' a_long_name 0.1
    assert_some "$(text_of '.detail figure')"
    assert_charts_answer
    # Two steps of 8 ranks, each with 1,000 messages of 64 KiB to either neighbour.
    tap '.tile .value span' GiB
    assert_equal "$(text_of '#tooltip')" '2 GiB (2,097,152,000 B)'

    visit "$1/site.html" light 390
    assert_charts_answer
    evaluate 'document.querySelector("#history [tabindex]").focus()'
    settle
    press '\uE010'
    assert_contains "$(text_of '#tooltip')" '2026-01|In MPI|'
    press '\uE011' '\uE014'
    assert_contains "$(text_of '#tooltip')" '2025-02|In MPI|'
}
