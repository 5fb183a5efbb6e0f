# The API's description, served as JSON at /api/v1/openapi.json. The tests hold the server to it with schemathesis.
openapi: 3.1.0
info:
  title: voice-bridge
  version: "1"
  description: Send commands to a voice bridge, follow its rooms, read its history and teach it. Answers may gain fields.
security: [{token: []}]

paths:
  /health:
    get:
      operationId: health
      summary: Whether the bridge is ready. With a token, each part's state too.
      security: [{}, {token: []}]
      responses:
        "200": {description: Ready, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        "503": {description: Not ready, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}

  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      responses:
        "200": {description: The metrics, content: {application/openmetrics-text: {schema: {type: string}}}}
        "401": &unauthorised {$ref: "#/components/responses/Unauthorised"}
        "403": &crossSite {$ref: "#/components/responses/CrossSite"}

  /api/v1/openapi.json:
    get:
      operationId: describe
      summary: This description
      responses:
        "200": {description: OpenAPI 3.1, content: {application/json: {schema: {type: object}}}}
        "401": *unauthorised
        "403": *crossSite

  /api/v1/turns:
    post:
      operationId: takeTurn
      summary: Take a turn from words or a recording
      description: The turn is stored before it is acknowledged, and runs to one outcome even if the client goes away.
      parameters:
        - {name: wait, in: query, schema: {type: boolean, default: true}, description: "With false, answer 202 at once"}
        - {name: area, in: query, schema: {$ref: "#/components/schemas/Name"}, description: For a recording. A JSON body's own wins.}
        - {name: conversation, in: query, schema: {$ref: "#/components/schemas/Name"}, description: For a recording. A JSON body's own wins.}
        - {name: dry_run, in: query, schema: {type: boolean}, description: "For a recording. True here or in the body makes a dry run."}
        - name: Idempotency-Key
          in: header
          description: A retry with the same key and request gives the first turn, and does nothing again.
          schema: {type: string, pattern: "^[!-~]{1,200}$"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties:
                text: {type: string, pattern: &notBlank '[^\s\x00-\x1f\x7f-\x9f]', maxLength: 2000, examples: [turn on the porch light]}
                area: {$ref: "#/components/schemas/OptionalName"}
                conversation: {$ref: "#/components/schemas/OptionalName"}
                dry_run: {type: boolean}
          audio/*:
            schema: {type: string, format: binary, description: "WAV, FLAC, MP3, M4A, or Opus or Vorbis in Ogg or WebM, up to 30 seconds and 6 MB."}
      responses:
        "200":
          description: The turn ended. Its `outcome` says how, and may be a failure.
          content: {application/json: {schema: {$ref: "#/components/schemas/Turn"}}}
        "202":
          description: The turn was accepted. Poll `Location`, or look for its id on the event stream.
          headers: {Location: {required: true, schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/RunningTurn"}}}
          links: {poll: {operationId: getTurn, parameters: {id: "$response.body#/id"}}}
        "400": &bad {$ref: "#/components/responses/Bad"}
        "401": *unauthorised
        "403": *crossSite
        "408": *bad
        "409": {description: The Idempotency-Key was used for another request, content: &problem {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}}
        "413": *bad
        "415": *bad
        "422": {description: "The recording cannot be read, or the home has no such area", content: *problem}
        "429": &busy {$ref: "#/components/responses/Busy"}
        "503": &unavailable {$ref: "#/components/responses/Unavailable"}
    get:
      operationId: listTurns
      summary: History, newest first
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 50}}
        - {name: before, in: query, schema: {$ref: "#/components/schemas/TurnId"}, description: The `next` of the last page}
        - {name: search, in: query, schema: {$ref: "#/components/schemas/Name"}, description: "Words that are all in the turn's text, reply or calls"}
        - name: outcome
          in: query
          description: "`unsuccessful` is any of the last five"
          schema:
            enum: [unsuccessful, done, answered, clarify, confirm, scheduled, planned, cancelled, partial, failed, timeout, refused, not_understood]
        - {name: room, in: query, schema: {$ref: "#/components/schemas/Name"}, description: A room's name or an area's}
        - {name: day, in: query, schema: {type: string, format: date}, description: In the home's time zone}
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                type: object
                required: [turns, next, erased_ms]
                properties:
                  turns: {type: array, items: {$ref: "#/components/schemas/AnyTurn"}}
                  next: {type: [string, "null"], description: "Null on the last page. A search reads 20,000 turns at most, so an earlier page may be short"}
                  erased_ms: {type: integer, description: "When history was last erased, as Unix time, or 0. A client that sees it rise should drop what it holds"}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "503": *unavailable
    delete:
      operationId: eraseTurns
      summary: Erase all history from the files
      responses:
        "204": {description: Erased}
        "401": *unauthorised
        "403": *crossSite
        "503": *unavailable

  /api/v1/turns/{id}:
    get:
      operationId: getTurn
      summary: One turn, running or ended
      parameters: [{name: id, in: path, required: true, schema: {$ref: "#/components/schemas/TurnId"}}]
      responses:
        "200": {description: The turn, content: {application/json: {schema: {$ref: "#/components/schemas/AnyTurn"}}}}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "404": &missing {description: There is no such thing, content: *problem}
        "503": *unavailable

  /api/v1/events:
    get:
      operationId: followEvents
      summary: Server-sent events
      description: |
        Each event's data is one JSON object. A browser reads it with `fetch`, as `EventSource` cannot send the token.

        | Event | Data |
        |---|---|
        | `wake` | `{room, score}` |
        | `room` | `{room, state}` |
        | `turn` | A `Turn` that has ended |
        | `timer` | `{text}`: a timer has finished |
        | `alarm` | `{kind, text, room}`: an `alarm` or a `reminder` has begun to sound |
        | `announcement` | `{text, room}` |
        | `missed` | `{id, reason, text}`: a delayed command was not carried out. `id` is its turn's |
        | `correction` | `{id, reason, entities, text}`: a device of that turn `went_back` or `never_arrived`, and the stored turn now says so |
        | `erased` | `{}`: history has been erased |
        | `health` | A `Part` whose state changed |
        | `levels` | As `GET /api/v1/rooms`, five times a second, with `levels=true` |
        | `lagged` | `{missed}`: this client was too slow, and lost that many events |
      parameters: [{name: levels, in: query, schema: {type: boolean, default: false}}]
      responses:
        "200": {description: An endless stream, content: {text/event-stream: {schema: {type: string}}}}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "429": *busy

  /api/v1/rooms:
    get:
      operationId: listRooms
      summary: The rooms that are up, and those that are offline
      responses:
        "200":
          description: None until the models are loaded
          content:
            application/json:
              schema:
                type: object
                required: [rooms, offline]
                properties:
                  rooms: {type: array, items: {$ref: "#/components/schemas/Room"}}
                  offline:
                    type: array
                    description: Nodes that have gone since the start, and satellites that are not connected
                    items:
                      type: object
                      required: [name, area, kind, reason]
                      properties: {name: {type: string}, area: {type: [string, "null"]}, kind: {enum: [node, satellite]}, reason: {type: string}}
        "401": *unauthorised
        "403": *crossSite

  /api/v1/rooms/{room}:
    delete:
      operationId: removeRoom
      summary: Stop reporting a node that is offline. It may still join again.
      parameters: [{name: room, in: path, required: true, schema: {type: string, minLength: 1, examples: [attic]}}]
      responses:
        "204": {description: It is gone}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "404": *missing

  /api/v1/rooms/{room}/listen:
    post:
      operationId: listen
      summary: Listen in a room as if its button was tapped. If it is speaking or ringing, it stops.
      parameters: [&room {name: room, in: path, required: true, schema: {type: string, minLength: 1, examples: [local]}}]
      responses:
        "204": {description: The room was told}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "404": *missing
        "429": *busy

  /api/v1/rooms/{room}/say:
    post:
      operationId: say
      summary: Speak in a room, once it is idle
      parameters: [*room]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties: {text: {type: string, pattern: *notBlank, maxLength: 500, examples: [Dinner is ready]}}
      responses:
        "204": {description: The room was told}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "404": *missing
        "408": *bad
        "413": *bad
        "415": *bad
        "429": *busy

  /api/v1/schedule:
    get:
      operationId: listSchedule
      summary: Timers, alarms, reminders, and repeating and delayed commands, the soonest first
      responses:
        "200":
          description: What is waiting
          content:
            application/json:
              schema:
                type: object
                required: [timers, device_timers, alarms, reminders, repeating, delayed, missed]
                properties:
                  timers: &timers
                    type: array
                    items:
                      type: object
                      required: [id, name, area, length_ms, left_ms, paused, finished, ringing, due]
                      properties:
                        id: {type: integer}
                        name: {type: [string, "null"]}
                        area: {type: [string, "null"]}
                        length_ms: {type: integer}
                        left_ms: {type: integer}
                        paused: {type: boolean}
                        finished: {type: boolean, description: "It has run out, and nobody has stopped it yet"}
                        ringing: {type: boolean, description: "It is finished, and has not given up"}
                        due: {type: [string, "null"], format: date-time, description: Null while it is paused}
                  device_timers: *timers
                  alarms: &alarms
                    type: array
                    items:
                      type: object
                      required: [id, text, music, person, state, due, repeats, area, room, conditions]
                      properties:
                        id: {type: integer}
                        text: {type: [string, "null"], description: "An alarm's name, a reminder's words, or the command"}
                        music: {type: [string, "null"], description: What an alarm plays}
                        person: {type: [string, "null"], description: Whom a reminder is for}
                        state: {type: string, enum: [waiting, ringing, snoozed, missed]}
                        due: {type: [string, "null"], format: date-time, description: Null once its last time was missed}
                        repeats: {type: [string, "null"], examples: [every weekday]}
                        area: {type: [string, "null"]}
                        room: {type: [string, "null"]}
                        conditions: &conditions {type: array, items: {type: string, examples: [if the front door is locked]}}
                  reminders: *alarms
                  repeating: *alarms
                  delayed:
                    type: array
                    items:
                      type: object
                      required: [id, due, left_ms, description, conditions, overdue]
                      properties:
                        id: {type: integer}
                        due: {type: string, format: date-time}
                        description: {type: string, examples: [turn off the porch light]}
                        overdue: {type: boolean, description: It waits for its device or is being tried again}
                        left_ms: {type: integer}
                        conditions: *conditions
                  missed:
                    type: array
                    description: The last ten delayed commands of the past day that were not carried out, from history
                    items:
                      type: object
                      required: [id, at, description, reply]
                      properties:
                        id: {$ref: "#/components/schemas/TurnId"}
                        at: {type: string, format: date-time}
                        description: {type: string}
                        reply: {type: string}
        "401": *unauthorised
        "403": *crossSite
        "503": *unavailable

  /api/v1/schedule/timers/{id}:
    delete:
      operationId: cancelTimer
      summary: Cancel a timer
      parameters: [&number {name: id, in: path, required: true, schema: {type: integer, format: int64}}]
      responses: &removed
        "204": {description: It is gone}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "404": *missing
        "503": *unavailable

  /api/v1/schedule/alarms/{id}:
    delete:
      operationId: cancelAlarm
      summary: Cancel an alarm, a reminder or a repeating command, with all its times to come
      parameters: [*number]
      responses: *removed

  /api/v1/schedule/delayed/{id}:
    delete:
      operationId: cancelDelayed
      summary: Cancel a delayed command
      parameters: [*number]
      responses: *removed

  /api/v1/schedule/alarms/{id}/stop:
    post:
      operationId: stopAlarm
      summary: Stop an alarm or a reminder that is ringing, snoozed or missed. Its times to come stay.
      parameters: [*number]
      responses: &done
        "204": {description: It is done}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "404": *missing
        "503": *unavailable

  /api/v1/schedule/timers/{id}/restore:
    post:
      operationId: restoreTimer
      summary: Bring back a timer that this API cancelled within the last minute. It gets a new id.
      parameters: [*number]
      responses: *done

  /api/v1/schedule/alarms/{id}/restore:
    post:
      operationId: restoreAlarm
      summary: Bring back an alarm, a reminder or a repeating command that this API cancelled within the last minute
      parameters: [*number]
      responses: *done

  /api/v1/schedule/delayed/{id}/restore:
    post:
      operationId: restoreDelayed
      summary: Bring back a delayed command that this API cancelled within the last minute. It gets a new id.
      parameters: [*number]
      responses: *done

  /api/v1/home:
    get:
      operationId: describeHome
      summary: The home's areas, and the entities that voice may use
      responses:
        "200":
          description: Sorted by name. Empty until Home Assistant has been reached.
          content:
            application/json:
              schema:
                type: object
                required: [areas, entities, time_zone]
                properties:
                  time_zone: {type: string, examples: [Europe/Berlin]}
                  areas:
                    type: array
                    items: {type: object, required: [id, name], properties: {id: {type: string}, name: {type: string}}}
                  entities:
                    type: array
                    items:
                      type: object
                      required: [id, name, area]
                      properties: {id: {type: string}, name: {type: string}, area: {type: [string, "null"], description: Its name}}
        "401": *unauthorised
        "403": *crossSite

  /api/v1/sentences:
    get:
      operationId: suggestSentences
      summary: Things to say in this home, each of which has just been read as meant
      responses:
        "200":
          description: In the home's language, under English titles. A topic with no sentence is left out.
          content:
            application/json:
              schema:
                type: object
                required: [topics, language, obstacle]
                properties:
                  language: {type: string, examples: [en]}
                  obstacle: {enum: [home_assistant_away, switched_off, no_examples, nothing_exposed, null], description: Why there are few or none}
                  topics:
                    type: array
                    items:
                      type: object
                      required: [title, sentences]
                      properties: {title: {type: string}, sentences: {type: array, minItems: 1, items: {type: string}}}
        "401": *unauthorised
        "403": *crossSite

  /api/v1/controls:
    get:
      operationId: readControls
      summary: The controls' values. They are changed in Home Assistant.
      responses:
        "200":
          description: The values in force
          content:
            application/json:
              schema:
                type: object
                required: [enabled, learning, privacy]
                properties:
                  enabled: {type: boolean}
                  learning: {type: boolean, description: Whether missed sentences are kept for teaching}
                  privacy: {enum: [minimal, standard, enhanced]}
        "401": *unauthorised
        "403": *crossSite

  /api/v1/settings:
    get:
      operationId: readSettings
      summary: The settings that can be changed here, for the bridge and one room
      parameters: [{name: room, in: query, schema: {type: string, default: local}}]
      responses:
        "200":
          description: As the next start would have them
          content:
            application/json:
              schema:
                type: object
                required: [stage, failure, problems, edited, rooms, settings]
                properties:
                  stage: {enum: [ready, checking, fetching, waiting, trying], description: How far a change has come}
                  failure:
                    description: Why the last change was not kept
                    oneOf: [{$ref: "#/components/schemas/Problem"}, {type: "null"}]
                  problems: {type: array, items: {$ref: "#/components/schemas/Problem"}, description: Why saved settings are ignored}
                  edited: {type: boolean, description: The settings file has changed since the start}
                  rooms: {type: array, items: {type: string}, description: "The other rooms, and the areas"}
                  settings:
                    type: array
                    items:
                      type: object
                      required: [name, kind, value, source, fixed_by, choices]
                      properties:
                        name: {type: string, examples: [wake.word, rooms.kitchen.access.deny]}
                        kind: {enum: [address, area, engine, entities, hours, language, microphone, model, number, secret, speaker, switch, text, voice, wake_words]}
                        value: {type: [string, number, boolean, array], description: "For a secret, whether there is one"}
                        source: {enum: [default, file, saved, fixed, home_assistant]}
                        fixed_by: {type: [string, "null"], description: "The variable, flag or option that keeps it from being changed"}
                        choices:
                          type: [array, "null"]
                          items: &choice {type: object, required: [value, label], properties: {value: {type: string}, label: {type: string}}}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "404": *missing
        "503": {description: The settings file cannot be used, content: *problem}
    patch:
      operationId: changeSettings
      summary: Check changes, restart with them, and save them if the bridge comes up
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Values by name. An empty text unsets one, and null takes a saved one back. With none, it only restarts.
              additionalProperties: {type: [string, number, boolean, array, "null"]}
      responses:
        "202": {description: "They passed their checks. Poll until `stage` is `ready`, and then read `failure`."}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "408": *bad
        "409": {description: "Another change is under way, or this is a dry run", content: *problem}
        "413": *bad
        "415": *bad
        "422": {description: "Nothing was changed, and why", content: *problem}

  /api/v1/settings/voices:
    get:
      operationId: listVoices
      summary: The voices that a TTS engine has for a language
      parameters:
        - {name: language, in: query, required: true, schema: {type: string}}
        - {name: engine, in: query, description: By default the one that is tried first, schema: {type: string}}
      responses:
        "200":
          description: None if Home Assistant cannot be asked
          content: {application/json: {schema: {type: object, required: [voices], properties: {voices: {type: array, items: *choice}}}}}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite

  /api/v1/settings/test/microphone:
    post:
      operationId: tryMicrophone
      summary: Follow a microphone's level for five seconds
      requestBody: &device
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {device: {type: [string, "null"], description: "One of the setting's choices. By default, the one in use"}}
      responses:
        "200": {description: "Eight lines a second, each a level from 0 to 1", content: {application/x-ndjson: {}}}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "408": *bad
        "413": *bad
        "415": *bad
        "422": &noSound {description: The device is not there or cannot be opened, content: *problem}
        "429": {$ref: "#/components/responses/Busy"}

  /api/v1/settings/test/speaker:
    post:
      operationId: trySpeaker
      summary: Play a chime
      requestBody: *device
      responses:
        "204": {description: It was played}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "408": *bad
        "413": *bad
        "415": *bad
        "422": *noSound
        "429": {$ref: "#/components/responses/Busy"}

  /api/v1/backup:
    get:
      operationId: backup
      summary: A backup, with no secret in it
      responses:
        "200": {description: The backup, content: {application/zip: {schema: {type: string, format: binary}}}}
        "401": *unauthorised
        "403": *crossSite
        "429": {$ref: "#/components/responses/Busy"}
        "503": *unavailable

  /api/v1/restore:
    post:
      operationId: restore
      summary: Restore a backup, except for its settings file and its API token
      parameters:
        - {name: dry_run, in: query, schema: {type: boolean}, description: "Say what would be done, and change nothing"}
      requestBody:
        required: true
        content:
          application/zip: &backup {schema: {type: string, format: binary, description: Up to 64 MB}}
          application/octet-stream: *backup
      responses:
        "200":
          description: What was restored
          content:
            application/json:
              schema:
                type: object
                required: [made, lessons, alarms, timers, delayed, turns, removed, past, need_a_yes, too_many, has_secrets, restarts]
                properties:
                  made: {type: string, format: date-time}
                  lessons: {type: integer}
                  alarms: {type: integer, description: With reminders and repeating commands}
                  timers: {type: integer}
                  delayed: {type: integer}
                  turns: {type: integer}
                  removed: {type: integer, description: "Lessons and alarms that were here, and that the backup does not have"}
                  past: {type: integer, description: "Left out, as their time has passed"}
                  need_a_yes: {type: integer, description: "Delayed commands that are left out, as they open the house"}
                  too_many: {type: integer, description: "Left out, as the schedule is full"}
                  has_secrets: {type: boolean}
                  restarts: {type: boolean, description: "The bridge starts afresh, to take on settings"}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "408": *bad
        "413": *bad
        "415": *bad
        "422": {description: "It is damaged, too large or from a newer release. Nothing was changed.", content: *problem}
        "429": {$ref: "#/components/responses/Busy"}
        "503": *unavailable

  /api/v1/missed:
    get:
      operationId: listMissed
      summary: Sentences that were not understood, or only guessed at, while learning was on, newest first
      responses:
        "200":
          description: The sentences
          content:
            application/json:
              schema:
                type: object
                required: [missed]
                properties:
                  missed:
                    type: array
                    items:
                      type: object
                      required: [text, at, times]
                      properties:
                        text: {type: string}
                        at: {type: string, format: date-time}
                        times: {type: integer}
                        means: {type: string, description: "The command that the rules guess it to mean, as a lesson would take it"}
        "401": *unauthorised
        "403": *crossSite
        "503": *unavailable

  /api/v1/lessons:
    get:
      operationId: listLessons
      summary: What has been taught
      responses:
        "200":
          description: The lessons
          content:
            application/json:
              schema: {type: object, required: [lessons], properties: {lessons: {type: array, items: {$ref: "#/components/schemas/Lesson"}}}}
        "401": *unauthorised
        "403": *crossSite
        "503": *unavailable
    post:
      operationId: teach
      summary: Teach a name or a sentence, which works at once
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - title: A name for an entity
                  type: object
                  additionalProperties: false
                  required: [phrase, entity]
                  properties: {phrase: &phrase {type: string, minLength: 1, maxLength: 200}, entity: {type: string}, replace: &replace {$ref: "#/components/schemas/Replace"}}
                - title: A name for an area
                  type: object
                  additionalProperties: false
                  required: [phrase, area]
                  properties: {phrase: *phrase, area: {type: string, description: Its id}, replace: *replace}
                - title: A sentence that means the same as one which is understood
                  type: object
                  additionalProperties: false
                  required: [phrase, means]
                  properties: {phrase: *phrase, means: *phrase, replace: *replace}
      responses:
        "201":
          description: Learned
          content: {application/json: {schema: {$ref: "#/components/schemas/Lesson"}}}
          links: {forget: {operationId: forgetLesson, parameters: {id: "$response.body#/id"}}}
        "400": *bad
        "401": *unauthorised
        "403": *crossSite
        "408": *bad
        "409": {description: "With `replace` false: what the lesson would displace", content: *problem}
        "413": *bad
        "415": *bad
        "422": {description: "The lesson would not work in this home, and why", content: *problem}
        "503": *unavailable

  /api/v1/lessons/{id}:
    delete:
      operationId: forgetLesson
      summary: Forget a lesson
      parameters: [*number]
      responses: *removed

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "`voice-bridge token` prints it."}
  responses:
    Bad: {description: "The request is malformed (400), too slow (408), too large (413) or of the wrong type (415)", content: *problem}
    Unauthorised: {description: The token is missing or wrong, content: *problem}
    CrossSite: {description: The request came from another site's page, content: *problem}
    Busy:
      description: Nothing was done. Send it again later.
      headers: {Retry-After: {required: true, schema: {type: integer}}}
      content: *problem
    Unavailable: {description: The database or the speech model cannot be used, content: *problem}
  schemas:
    Problem:
      type: object
      required: [error, help]
      properties: {error: {type: string, description: What is wrong}, help: {type: string, description: What to do}}
    Name: {type: string, maxLength: 200}
    OptionalName: {type: [string, "null"], maxLength: 200}
    Replace: {type: boolean, default: true, description: Whether it may take the place of another lesson or of a command that works}
    TurnId: {type: string, pattern: "^[0-9a-f]{24}$"}
    Health:
      type: object
      required: [status]
      properties:
        status: {enum: [ok, degraded, unavailable], description: "`degraded` takes turns, but a part has failed"}
        version: {type: string}
        parts: {type: array, items: {$ref: "#/components/schemas/Part"}}
        home_assistant:
          type: [object, "null"]
          description: Null until it has been reached. What an older one lacks is no fault.
          required: [version, lacks]
          properties:
            version: {type: string, examples: ["2026.12"]}
            lacks: {type: array, items: {type: object, required: [what, until], properties: {what: {type: string}, until: {type: string}}}}
    Part:
      type: object
      required: [part, state, fault, fix]
      properties:
        part: {type: string, examples: [home_assistant, models, microphone, speaker, speech, schedule, safety]}
        state: {enum: [ok, starting, failed, "off"]}
        fault: {type: [string, "null"]}
        fix: {type: [string, "null"]}
    Room:
      type: object
      required: [name, area, state, level, wake_score, metered, faults]
      properties:
        name: {type: string}
        area: {type: [string, "null"]}
        state: {type: string, examples: [idle, listening, thinking, speaking]}
        level: {type: number, description: "The microphone's recent peak, from 0 to 1"}
        wake_score: {type: number, description: "The wake word's recent peak, from 0 to 1"}
        metered: {type: boolean, description: "False while no sound is measured, and both are then 0"}
        faults: {type: array, items: {type: string}}
    AnyTurn:
      oneOf: [{$ref: "#/components/schemas/Turn"}, {$ref: "#/components/schemas/RunningTurn"}]
    RunningTurn:
      type: object
      required: [id, outcome]
      properties: {id: {$ref: "#/components/schemas/TurnId"}, outcome: {type: "null"}}
    Turn:
      type: object
      required: [id, text, area, understood_by, outcome, reply, calls, timings_ms]
      properties:
        id: {$ref: "#/components/schemas/TurnId"}
        text: {type: string, description: Empty if nothing was heard or the privacy level keeps no words}
        area: {type: [string, "null"]}
        understood_by: {enum: [pattern, rules, cache, claude, home_assistant, null]}
        outcome:
          enum: [done, answered, clarify, confirm, scheduled, planned, cancelled, partial, failed, timeout, refused, not_understood]
        reply: {type: string}
        calls:
          type: array
          items:
            type: object
            required: [service, entities, data, result]
            properties:
              service: {type: string}
              entities: {type: array, items: {type: string}}
              data: {type: object}
              result: {enum: [verified, already, in_progress, started, sent, skipped, unconfirmed, failed, planned]}
              sent: {type: boolean, description: "Whether it went to Home Assistant. If absent, it did unless it is `planned` or `skipped`"}
              error: {type: string, description: "In history: why it failed"}
        timings_ms:
          type: object
          required: [transcribe, understand, execute, total]
          additionalProperties: {type: integer}
        claude:
          type: object
          description: Present if Claude was asked
          required: [requests, input_tokens, cached_tokens, output_tokens, cost_usd]
          additionalProperties: {type: number}
        at: {type: string, format: date-time, description: In history}
        room: {type: [string, "null"], description: "In history: the room that heard it"}
        plan: {type: [string, "null"], description: "In history: the plan, drawn as lines of text"}
        source: {enum: [request, room, assist, schedule], description: "In history: what began it"}
        interrupted: {type: boolean, description: "In history: it was cut off, so its calls are not known"}
        claude_error: {type: [string, "null"], description: "In history: why Claude gave no answer"}
        sent_to_claude: {type: array, items: {type: string}, description: "In history: what each request to Claude said"}
    Lesson:
      type: object
      required: [id, phrase]
      properties:
        id: {type: integer}
        phrase: {type: string}
        entity: {type: string}
        area: {type: string}
        means: {type: string}
        used_by: {type: array, items: {type: string}, description: "In the list: the taught sentences whose commands have this name"}
        fault: {type: string, description: "In the list: why this sentence no longer works"}
