package ops

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
)

// A copseOption is an option in scripts written for copse. With no field set, it adds to the step's result.
type copseOption struct {
	// param is the parameter that it stands for here.
	param string
	// instead is the advice with which it is refused.
	instead string
	// always is set if the operation does what it asks for anyway.
	always bool
}

const (
	captureNetwork = "captureNetwork"
	withVisual     = "visual"
)

var (
	noBaseline     = copseOption{instead: "pictures are not compared, and visual_check says only whether a node is drawn"}
	noReachability = copseOption{instead: "use interactive or reachable"}
)

var copseOptions = map[string]map[string]copseOption{
	"press":         {captureNetwork: {}},
	"watch":         {captureNetwork: {}},
	"snapshot":      {"reachability": noReachability, "motion": {instead: "use node or watch"}},
	"reachable":     {withVisual: {}, "baseline": noBaseline},
	"visual_check":  {"baseline": noBaseline},
	"click_surface": {"reachability": noReachability, "includeInactive": {always: true}},
	"hold":          {"pmMode": {instead: "name the method by a selector"}},
	"screenshot":    {"selector": {param: "ref"}},
}

func (op *Op) takes(name string) bool {
	return slices.ContainsFunc(op.Params(), func(p Param) bool { return p.Name == name })
}

// cutCopseOptions turns a step's arguments into the operation's, and the options that add to its result.
func (op *Op) cutCopseOptions(args json.RawMessage) (rest json.RawMessage, extras []string, err error) {
	var given map[string]json.RawMessage
	options := copseOptions[op.Name]
	if options == nil || jsonx.Unmarshal(args, &given) != nil {
		return args, nil, nil //nolint:nilerr // the operation refuses what is no object
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		value, present := given[name]
		if !present || op.takes(name) {
			continue
		}
		delete(given, name)
		switch option := options[name]; {
		case option.param != "":
			given[option.param] = value
		case option.always && string(value) == "true":
		case option.always:
			return nil, nil, fault.New(fault.Usage, "%s of %s is always true", name, op.Name)
		case string(value) == "false" || string(value) == "null":
		case option.instead != "":
			return nil, nil, fault.New(fault.Usage, "%s of %s is an option of copse that copse-debug lacks; %s", name, op.Name, option.instead)
		case string(value) != "true":
			return nil, nil, fault.New(fault.Usage, "%s must be true or false", name)
		default:
			extras = append(extras, name)
		}
	}
	return jsonx.Must(given), extras, nil
}

// extend adds members to a result, after those that it has.
func extend(result json.RawMessage, added Args) json.RawMessage {
	return slices.Concat(result[:len(result)-1], []byte(","), added.JSON()[1:])
}

// withRequests adds the requests that were made during an operation.
func (d *driver) withRequests(ctx context.Context, run func() json.RawMessage) json.RawMessage {
	var before, during copse.Record[json.RawMessage]
	read := func(since int, into any) {
		_ = jsonx.Unmarshal(d.Invoke(ctx, "network", Args{"since": since, "tail": math.MaxInt32}.JSON()), into) // a failure has no items
	}
	read(math.MaxInt32, &before)
	result := run()
	read(before.Next, &during)
	return extend(result, Args{"network": during.Items})
}

// withVisual adds to a result of reachable whether the node is drawn.
func (d *driver) withVisual(ctx context.Context, args, reach json.RawMessage) json.RawMessage {
	if FailureOf(reach) != nil {
		return reach
	}
	visual := d.Invoke(ctx, "visual_check", args)
	if FailureOf(visual) != nil {
		return visual
	}
	var found struct {
		Reachable any `json:"reachable"`
		Visible   any `json:"visible"`
		Drawn     any `json:"drawn"`
	}
	_, _ = jsonx.Unmarshal(reach, &found), jsonx.Unmarshal(visual, &found) // both are objects
	// As in copse, only a baseline could make it true.
	var usable any = "unknown"
	if found.Reachable == false || found.Reachable == true && (found.Visible == false || found.Drawn == false) {
		usable = false
	}
	return extend(reach, Args{"usable": usable, "visual": visual})
}
