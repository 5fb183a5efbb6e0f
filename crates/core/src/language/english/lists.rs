//! The names of the lists in `en.toml`, so that the compiler checks each use: `EN.timers.cancel` is `cancel` under
//! `[timers]`. A list that only one of the two files has fails every test.

macro_rules! word_lists {
    ($($section:ident { $($list:ident)* })*) => {
        #[derive(serde::Deserialize)]
        pub(crate) struct Lists {
            // Boxed, or reading them takes most of a thread's stack in a debug build.
            $(pub(crate) $section: Box<$section::Section>,)*
        }

        $(pub(crate) mod $section {
            #[derive(serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            pub(crate) struct Section {
                $(pub(crate) $list: crate::language::english::Phrases,)*
            }
        })*
    };
}

word_lists! {
    politeness { openers closers thanks interjections endearments }
    common { articles and on_or_in list that and_or in_ the wait unless then less an coffee morning how out low
        still no cancel percent to on power light rather back whole room lower add by is know of off ones have been
        check also time the_or_my at night half quarter midnight past weekend set music there please if_ not but new }
    noun { both no_names plurals in_names own rooms lights common numbered }
    announce { towards everywhere verbs message_links addressed_verbs to_someone say tell let_ ask asking call and_say
        directions for_or_to occasions come replies courtesies send a_message get to_come other_media movements everyone floors sender }
    applications { open close running noun which nouns are_there }
    aside { occasions links requests reasons purposes aims beneficiaries long_spells subjects copulas verbs
        remark_starts rhetorical denials harmless_denials unneeded second_thoughts conditions timings limits
        present_times reporting listeners wishes open_ends unmarked_open_ends takes_a_clause adverb_ending
        false_starts unfinished pronouns before_subject sweeping being_in outdoors determiners after_contraction
        request_ends continuations participle_endings no_places in_every_room theirs its }
    calendar { nouns events plans verbs plain_verbs changes links beside_link blank naming before_title after_title
        usual special timed early late about_other_things morning afternoon evening before_part all_day
        before_length before_day before_start before_end or_a_count from after range_links this_weekend next_weekend
        this_week next_week this_month next_month next_days next_weeks rest_of_today the_next asks_when
        asks_days_until ends whether free busy we next just_next my_day about_a_day weather kin how_to remind_me
        past about_devices frame has_on }
    choice { verbs links links_alone }
    clause { warmth excess mild felt_here contented ensuring indefinite exclamations the_sound sound_makers homeward pointing
        powering cutting intensifiers about_that shades about_colour around some_of }
    command { alarm_modes chore_objects goes_on sets_off about_coffee morning_coffee needs_no_object idioms between
        heating cooling mode overshot others no_orders said_to_a_person telling skip }
    conditional { starts if_not if_so }
    control { takes_it_back yes no stop stop_ringing undo changes_of_mind stop_it before_undo agreed_actions plain_yes
        no_yes_if_asked retractions trailing_corrections after_retraction }
    conversation { repeat after_repeat not_heard puzzled once_more redo before_new_part after_new_part other_times
        this the_other one keep_on keep_off how_to }
    enquiry { follow_ups asks }
    sums { starts endings plurals decimal hesitations one point fraction_bar of_a that counted tip share table }
    measures { asks how_many weighing gas fan no_fan american british within_amount frame }
    dates { starts endings days_until weeks_until which_day only_of_feasts until links yesterday weekend ago this_month
        this_year next_year the_time past to_come }
    spell { starts spell spelled the_word after_word }
    chance { frame purposes one throws again coin dice sided pair number picks range }
    weather { names frame only_a_time not_about_it subjects future what_it_is_like outside inside measures clothes
        when open_questions either this washing hanging before_hour to_come is_so before_town weekend next_weekend next_week }
    house { frame requests bare dry still states batteries all_batteries run_down anything turned_round when_did
        how_long_has changing asks_the_time about_the_sun }
    follow_up { padding every ordinals before_a_name }
    keywords { narrative polite_questions left running before_a_name }
    lists { pairs add add_links remove remove_links complete complete_links restore beside_item some_item some_of_it
        before_item that_item corrections instead after_correction more_items as_well away back_on ticked_ends clear
        empty whole after_clear before_cleared ticked every_item names nouns that_list before_name after_name
        shopping tasks shop_links shops hedges we before_predicate out_of none_left left need more buy fetch bought
        not_needed tick tick_off delete take note jot down also_made about_other_things after_item lacking used_up
        before_lacked_item no_item no_goods for_whom odd_goods uncounted second_halves task_verbs goods
        before_asked_list after_asked_list asked_links before_asked_item after_asked_item asks_for_all asking
        needing to_buy to_do whether_needed flavoured hesitations }
    media { play hear before_hear shuffle requests transport any_music no_titles not_named before_title before_music before_class
        after_class padding from_a_work no_artists bare_places before_no_place everywhere here except genres moods
        radio speakers stations worn games games_start links rooms conditions purposes afterwords services shuffled repeated
        quietly until_asleep with_a at_volume percent track_down locate pieces queued what_plays }
    misheard { household qualifiers }
    own_volume { speak own little up down set }
    paraphrase { ways }
    pause { dangling need_a_particle particles adding taking_back doubting qualifying new_sentence }
    question { one_of_any openers starts wishes tags idle forgetting compares_warmth any either_state or_not whether
        afterthoughts not_about_state or_orders participles about_no_state }
    segment { subjects chores only keeping }
    sentence { joins denials editing_verbs checks_whether follow_ups give_me no_bare_question }
    several { make_sure states }
    alarms { idle_first_words after_stray_word unwanted cues noun repeating pronouns plurals own indefinite all everywhere soonest latest frame names
        not_clocks no_name before_place rooms bedrooms people before_name after_name before_music music aims set
        setting switched_on manner before_description of_sound not_loosely loosely kinds_of_day as_an_alarm with
        tell_me back_on resume another wake_words wake_me wake get_up up must rising having lie_in until list asking
        asks_the_time asks_of_it asks_for_waking cancel skip silence switch dont_wake ending for_good this_once
        change put_off changing before_new_time from instead earlier later snooze snoozing a_while give_me more
        not_yet hush awake before_answer first second third last one the_one cuts before_no_cut remarks has limits
        may_end_words schedule no_longer from_now_on in_a_calendar put nap groups deletes done of_other_times near }
    days { today after_tomorrow this next next_week one couple minute hour day week fortnight month counted_from
        months ordinals thirtieth ordinal_endings am pm after_hour before_hour past_hour zero the_day before after
        last of_the_month }
    reminders { noun one before_noun remind_me remind loose_verbs make_sure idle links statement_links questions
        events before_words closers no_words reasons binding no_first_time unread_repeats other_requests
        evening_things morning_things small_words asks dont_remind heard unread_times next_links }
    repeats { cues every other daily mornings evenings nightly hourly weekly fortnightly month_ends monthly yearly
        before_days between_days through weekdays weekends weeknights school_nights the_weekend }
    when { at for_ roughly before_day within after_delay from_now until yesterday christmas christmas_eve new_year
        new_years_eve span_from span_to for_the_next morning evening night tonight this_morning this_evening
        this_week next_week this_weekend next_weekend corrections except and_another onward }
    skip { past_ending }
    spelling { openers_like_names predicates participle_endings front_door entries before_know switching particles shares on_or_off
        rhymes_with_light misheard_timer sets_timer before_timer timer_for second_halves one_word stuttered
        after_is }
    tag { people_after_all gerunds corrections }
    television { apps inputs shows labels }
    time { morning evening times_of_day periods regularly weekdays day_words minus extra roughly before_delay
        after_delay before_span hence until before_sun days before_weekday every after_every after_clock tomorrow
        tonight noon zero vague_delays vague_days vague_spans about }
    timers { timer start cancel add subtract status frame asking no_name delayed delayed_frame cancel_last
        pause_last resume_last how_long time_left subtract_links pause resume all asks_when delayed_verbs
        not_delayed all_delayed turning another more naming on_the_timer usual_unit make_it sleep lead_ins afterwords nouns
        pronouns other latest links determiners foods cookers no_timers follow_ups no_start counts takes second until }
    topics { frame weather the_weather today date what_is_today }
}
