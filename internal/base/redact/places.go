package redact

// A region is a part of a result that has its own meanings for keys.
type region int

const (
	inResult region = iota
	// inStep is a step of a script, which ends up in files and reports: no value in it is there to be read.
	inStep
	// inGameData has keys that the game chose.
	inGameData
)

// A place says how the values at one point of a result are treated.
type place struct {
	region region
	style  style
	// isFixed is set for the product's own words, which a password such as "button" must not spoil.
	isFixed bool
	// isStep stays set in a step's game data.
	isStep bool
}

var (
	resultPlace = place{style: label}
	stepPlace   = place{region: inStep, style: label, isStep: true}
)

// after is the place for the rest of an object, whose kind a key may tell.
func (p place) after(key []byte) place {
	switch {
	case p.region == inGameData:
	case string(key) == "op":
		return stepPlace
	case string(key) == "row":
		return place{region: inGameData} // a line of source
	}
	return p
}

// under is the place of a member's value. owner is the key of the object that has the member.
func (p place) under(owner, key []byte) place {
	if p.region == inGameData {
		p.isFixed = string(key) == "$type"
		return p
	}
	gameData, asked := place{region: inGameData, style: prose, isStep: p.isStep}, place{region: inGameData}
	switch string(key) {
	case "reason", "type", "kind", "op", "action", "role", "level", "id", "handle", "gate", "env", "textEnv":
		p.isFixed = true
	case "text", "message", "error", "threw", "conditionError", "stack", "problem", "findings", "note", "data":
		p.style = prose
	case "args", "expected":
		return gameData
	case "returned":
		if string(owner) == "call" { // at a stop it is a variable
			return gameData
		}
	case "value", "preview", "change", "changes", "actual", "equals":
		if p.isStep {
			return gameData
		}
		return asked
	case "expr", "exprs", "eval", "if", "log", "until", "before", "after", "replace":
		if !p.isStep {
			return asked // front ends send a breakpoint back as they got it
		}
		p.style = code
	case "anchor":
		return asked
	case "expect":
		return resultPlace
	}
	return p
}

// namesSubject reports whether a member says what the value beside it is, as in {"name":"token","value":"x"}.
func namesSubject(key []byte) bool {
	return string(key) == "name" || string(key) == "key" || string(key) == "sel" || string(key) == "ref"
}

func isOfSubject(key []byte) bool {
	return string(key) == "value" || string(key) == "text" || string(key) == "preview"
}
